"""What the readers of chat exports share: turns, branches, and a count of what is left out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from habitat import sources
from habitat.memory.records import ImportedRecord
from society.features.importing import limits
from society.features.importing.folder import File
from society.features.importing.items import Item, Options, ReadWarning, excerpt, left_out_of, tidy
from society.features.importing.times import Times

USER = "user"
"""The speaker's name for the person who talked with an assistant."""
OTHER_BRANCHES = "messages that were edited, regenerated or undone"
HIDDEN = "system prompts and other hidden messages"


class Turn(NamedTuple):
    id: object
    time: object
    speaker: str
    text: str
    conversation: str
    identity: str | None = None
    is_relayed: bool = False
    """Whether the words may be anyone's, whatever the speaker is called."""


TurnReader: TypeAlias = Callable[[File, Options, Counter[str]], Iterable[Turn | Item]]


def read(reader: TurnReader, file: File, options: Options) -> Iterator[Item]:
    """Make records of a reader's turns, and end with a note of all that it left out."""
    left_out: Counter[str] = Counter()
    times = Times(options)
    for turn in reader(file, options, left_out):
        if not isinstance(turn, Turn):
            yield turn
            continue
        if not (text := tidy(turn.text)):
            continue
        id_, speaker = _label(turn.id) or file.name, _label(turn.speaker)
        try:
            time = times.read(str(turn.time), file.name) if turn.time else None
        except ValueError:
            time = None
            yield ReadWarning(f"{id_} is kept with no time: {excerpt(turn.time)} is not one.")
        stranger = sources.outside("import", file.name)
        origin = stranger if turn.is_relayed else options.origin_of(speaker, file.name)
        thread = _label(turn.conversation)
        yield ImportedRecord(
            id_, text, file.name, origin, time, speaker, thread=thread, identity=turn.identity
        )
    yield from times.warnings
    yield from left_out_of(file.name, left_out)


def branch(parents: Mapping[str, str], last: str) -> list[str]:
    """Return the ids from the start of a conversation to `last`."""
    path: dict[str, None] = {}
    while last in parents and last not in path:
        path[last] = None
        last = parents[last]
    return list(reversed(path))


def fields_of(value: object) -> dict[str, Any]:
    """Return an optional JSON object. Exports write a missing one as null, or not at all."""
    return value if isinstance(value, dict) else {}


def objects_in(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _label(value: object) -> str:
    return " ".join(tidy("" if value is None else str(value)).split())[: limits.LABEL_CHARACTERS]
