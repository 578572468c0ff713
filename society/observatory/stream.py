"""Journal entries, notes, dreams and events as one stream, newest first, a page at a time."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from actors.time import iso
from habitat import sources
from habitat.errors import BadInput
from society.observatory.context import ViewContext

PAGE = 30

_NEWEST = 2**63 - 1


class StreamTable(NamedTuple):
    table: str
    ref: str
    """This and the rest are SQL."""
    kind: str
    who: str
    about: str
    """An entry's trigger, a note's recipient, or a dream's night."""
    alias: str = "NULL"
    """What a person from outside calls themselves."""


class Where(NamedTuple):
    sql: str = "true"
    values: Sequence[object] = ()


JOURNAL = StreamTable("journal", "agent || '#' || number", "'journal'", "agent", "trigger")
NOTES = StreamTable("messages", "'message:' || id", "'note'", "origin", "recipient", "name")
DREAMS = StreamTable("dreams", "'dream:' || id", "'dream'", "agent", "night")
EVENTS = StreamTable("events", "'event:' || id", "'event'", "agent", "kind")


def page(
    context: ViewContext, wanted: Mapping[StreamTable, Where], size: int = PAGE
) -> dict[str, Any]:
    """Return a page of items. `older`, one id for each table, is the next page's `before`."""
    bounds = _bounds(context.asked.get("before"), len(wanted))
    found = []
    for place, (source, where) in enumerate(wanted.items()):
        select = (
            f"SELECT txn, {place}, id, time, sources, text, {', '.join(source[1:])}"
            f" FROM {source.table} WHERE id < ? AND ({where.sql}) ORDER BY id DESC LIMIT ?"
        )
        found += context.db.rows(select, bounds[place], *where.values, size + 1)
    found.sort(reverse=True)
    for _, place, row_id, *_ in found[:size]:
        bounds[place] = row_id
    older = ".".join("" if bound == _NEWEST else str(bound) for bound in bounds)
    return {
        "items": [_item(*row[3:]) for row in found[:size]],
        "older": older if len(found) > size else None,
    }


def _bounds(before: str | None, count: int) -> list[int]:
    parts = before.split(".") if before else [""] * count
    if len(parts) != count or any(p and not (p.isdecimal() and len(p) < 19) for p in parts):
        raise BadInput("`before` is not the `older` of a page of this list.")
    return [int(part) if part else _NEWEST for part in parts]


def _item(time: int, packed: str, *told: str | None) -> dict[str, Any]:
    call = next((source for source in sources.unpack(packed) if source.startswith("call:")), None)
    fields = ("text", *StreamTable._fields[1:])
    return {"time": iso(time), "call": call, **dict(zip(fields, told, strict=True))}
