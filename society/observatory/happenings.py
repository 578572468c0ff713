"""What was said and done in one world around a moment, in the order of the world's own time."""

from typing import Any, NamedTuple

from actors.time import MILLISECOND, Instant
from habitat.text import clip
from society.observatory.context import ViewContext

_EARLIER = 25
_LATER = 200
_ROWS_SEARCHED = 50_000
"""On each side of the moment. No index leads to one world's rows, and it may long have had none."""
_LONGEST_TEXT = 600


class _Source(NamedTuple):
    table: str
    columns: str
    """SQL for the time, the kind, who it was and the text."""
    where: str
    """SQL in which ?1 is the world, and ?2 its owner or NULL."""


_EVENT = "at, kind, player, text"
_THEIRS = "agent = coalesce(?2, agent)"
_ALOUD = "content ->> '$.turn.reply.text'"
_MERE_STEP = "kind = 'result' AND text IN ('MoveTo accepted', 'Jump accepted', 'Stop accepted')"
"""The picture shows these better."""
# Chat is apart from the other events, so that a run of acts does not crowd it out.
_SOURCES = (
    _Source("world_events", _EVENT, f"world = ?1 AND kind != 'chat' AND NOT ({_MERE_STEP})"),
    _Source("world_events", _EVENT, "world = ?1 AND kind = 'chat'"),
    _Source("play_steps", f"time, 'aloud', agent, {_ALOUD}", f"{_THEIRS} AND {_ALOUD} != ''"),
    _Source("journal", "time, 'journal', agent, text", _THEIRS),
)


class Happenings(NamedTuple):
    lines: list[dict[str, Any]]
    until: Instant | None
    """From here on, some are missing. None if they reach to the present."""


def around(context: ViewContext, world: str, moment: Instant) -> Happenings:
    owner = owner_of(world)
    lines: list[tuple[Any, ...]] = []
    ends: list[Instant] = []
    for table, columns, where in _SOURCES:
        first = context.first_id(table, "time", moment + 1)
        low, high = first - _ROWS_SEARCHED, first + _ROWS_SEARCHED
        select = (
            f"SELECT id, {columns} FROM {table} WHERE {where} AND id >= ?3 AND id < ?4"
            " ORDER BY id {} LIMIT ?5"
        )
        earlier = context.db.rows(select.format("DESC"), world, owner, low, first, _EARLIER)
        later = context.db.rows(select.format("ASC"), world, owner, first, high, _LATER)
        lines += [(at, table, number, *rest) for number, at, *rest in earlier + later]
        if len(later) == _LATER:
            ends.append(later[-1][1])
        elif unsearched := context.db.value(
            f"SELECT time FROM {table} WHERE id >= ? LIMIT 1", high
        ):
            ends.append(unsearched)
    lines.sort(key=lambda line: (line[0], line[1] != "world_events", line[2]))
    return Happenings([_line(*line) for line in lines], min(ends, default=None))


def owner_of(world: str) -> str | None:
    """Return the agent of a private world, which is named `KIND/AGENT` or `KIND/AGENT/...`."""
    return world.split("/")[1] if "/" in world else None


def _line(
    at: Instant, table: str, number: int, kind: str, who: str | None, text: str
) -> dict[str, Any]:
    return {
        "key": f"{table}:{number}",
        "at": at / MILLISECOND,
        "kind": kind,
        "who": who,
        "text": clip(text, _LONGEST_TEXT),
    }
