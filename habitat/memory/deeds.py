"""The record of what a wake did with its files and its money, so that a belief can cite it.

A journal entry cites only the acts that reach outside. These others are found by its wake.
"""

from collections.abc import Iterator

from habitat.memory.graph import Memory
from habitat.model.replies import InvalidReply, parse_object
from habitat.records import actions
from habitat.records.journal import Entry
from habitat.store.db import Db
from habitat.text import abridge

_READ, _WRITE, _GIVE = _TOOLS = "read_file", "write_file", "give"
_MOST = 3
_TOKENS = 80


def of(db: Db, entry: Entry, *, with_reading: bool) -> Iterator[tuple[str, str]]:
    """Yield the source and text of the wake's last few deeds, one for each tool and file."""
    last: dict[object, tuple[str, str]] = {}
    for act in actions.of_entry(db, entry, _TOOLS if with_reading else (_WRITE, _GIVE)):
        if act.outcome != actions.OK:
            continue
        try:
            arguments = parse_object(act.arguments)
        except InvalidReply:
            continue
        named = act.arguments if act.tool == _GIVE else arguments.get("path", "a file")
        subject = abridge(str(named), _TOKENS // 2)
        result = abridge(" ".join(act.result.split()), _TOKENS)
        # What it wrote is left out, since its own words are no evidence for themselves.
        if act.tool == _WRITE and (text := arguments.get("text")):
            result += f" ({len(str(text)):,} characters)"
        last[act.tool, subject] = act.name, f"{act.tool} {subject} → {result}"
    yield from list(last.values())[-_MOST:]


def is_deed(memory: Memory) -> bool:
    return memory.is_an_act and memory.text.partition(" ")[0] in _TOOLS
