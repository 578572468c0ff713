"""The list of what is to be forgotten, as a file that a person edits."""

from collections.abc import Sequence
from typing import NamedTuple

SHAM = "sham"

_HEADING = """\
# Each line is a passage that the fork will lose, wherever it stands.
# Delete a line to keep its passage. Add a line to remove another: a sentence, as it was written.
"""
_ESCAPE = "\\"


class Mention(NamedTuple):
    text: str
    """A sentence, a line, or the name of a file."""
    found_by: str = "list"
    places: tuple[str, ...] = ()


def dumps(mentions: Sequence[Mention]) -> str:
    lines = [_HEADING]
    for text, found_by, places in mentions:
        escape = _ESCAPE if text.startswith(("#", _ESCAPE)) else ""
        lines.append(f"# by {found_by}, in {', '.join(places)}\n{escape}{text}\n")
    return "\n".join(lines)


def loads(text: str) -> list[Mention]:
    lines = (line.strip() for line in text.splitlines())
    kept = (line.removeprefix(_ESCAPE) for line in lines if line and not line.startswith("#"))
    return [Mention(passage) for passage in dict.fromkeys(kept)]
