"""A reader's options, and the kinds of item that it yields."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import NamedTuple, TypeAlias

from habitat import sources
from habitat.memory.records import ImportedRecord
from habitat.text import storable
from society.features.importing.choices import DateOrder

_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f\ufeff]")


@dataclass(frozen=True)
class Options:
    agent: str
    zone: tzinfo = UTC
    """For times that name none."""
    dates: DateOrder | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """A transcript's own name for a field. An empty name leaves the field out."""
    exclude: tuple[str, ...] = ()

    def origin_of(self, speaker: str, file: str) -> str:
        """Return a turn's origin: the agent for its own words, and else a stranger."""
        own = speaker.casefold() == self.agent.casefold()
        return self.agent if own else sources.outside("import", file)


class Document(NamedTuple):
    """A new version of one of the agent's files."""

    path: str
    text: str
    file: str
    """The file that it came from."""


class Skip(NamedTuple):
    place: str
    reason: str


class ReadWarning(NamedTuple):
    """Something that was imported, but not quite as the operator may expect."""

    text: str


Item: TypeAlias = ImportedRecord | Document | Skip | ReadWarning


def left_out_of(place: str, counts: Mapping[str, int]) -> Iterator[ReadWarning]:
    """Sum up what a chat holds besides words. There is too much of it to list."""
    if kinds := [f"{kind} ({count:,})" for kind, count in counts.items() if count]:
        yield ReadWarning(tidy(f"Left out of {place}: {'; '.join(kinds)}."))


def tidy(text: str) -> str:
    """Normalise line ends, spaces and Unicode, and remove control codes."""
    text = _TERMINAL_CODES.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    text = unicodedata.normalize("NFC", storable(text)).replace("\xa0", " ")
    return "\n".join(map(str.rstrip, text.split("\n"))).strip()


def excerpt(value: object) -> str:
    """Quote the start of a value for a message."""
    text = str(value)
    return repr(text if len(text) <= 60 else f"{text[:60]}…")
