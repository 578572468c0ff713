"""What a reader is told, and what it finds."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import NamedTuple, TypeAlias

from habitat import sources
from habitat.memory.records import Record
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
        """Only the agent's own words are trusted as its own."""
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


class Caveat(NamedTuple):
    """Something that was imported, but not quite as the operator may expect."""

    text: str


Item: TypeAlias = Record | Document | Skip | Caveat


def tidy(text: str) -> str:
    """The same text however it was saved, and safe to store and to print."""
    text = _TERMINAL_CODES.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    text = unicodedata.normalize("NFC", storable(text)).replace("\xa0", " ")
    return "\n".join(map(str.rstrip, text.split("\n"))).strip()


def excerpt(value: object) -> str:
    """Enough of a value for a message to point at it."""
    text = str(value)
    return repr(text if len(text) <= 60 else f"{text[:60]}…")
