"""A wake opened up: each call's exact prompt, its reply, the tools that ran, and the cost."""

from typing import Any

from actors.time import iso
from habitat import sources
from habitat.errors import BadInput
from habitat.model import transcripts
from habitat.text import estimate_tokens
from society.observatory.api import reading
from society.observatory.look import Look

_CALL = (
    *("id", "time", "agent", "process", "model", "paid", "outcome", "detail", "reserved"),
    *("micro_usd", "input_tokens", "cached_tokens", "output_tokens"),
)
_ACTION = ("id", "call", "tool", "arguments", "outcome", "result", "origin")
_WAKE = ("id", "txn", "ended", "time", "agent", "trigger", "outcome", "micro_usd")


def wake(look: Look) -> dict[str, Any]:
    """By `wake`, or by one of its calls. A `call` outside any wake, as for a dream, stands alone.

    A stretch of play has hundreds of calls, so only the one asked for comes with its transcript.
    """
    if "wake" in look.asked:
        number, opened = look.number("wake"), look.number("call", 0)
    else:
        opened = look.number("call")
        number = _one(look, "calls", ("id", "wake"), opened)["wake"]
    if number is None:
        calls = [_one(look, "calls", _CALL, opened)]
        return {"wake": None, "calls": calls, "actions": [], "opened": _transcript(look, opened)}
    found = _one(look, "wakes", _WAKE, number)
    calls = _during(look, found, "calls", _CALL, "wake", number)
    if calls and opened not in [call["id"] for call in calls]:
        opened = calls[0]["id"]
    return {
        "wake": found | _neighbours(look, found) | {"entry": _entry(look, found)},
        "calls": calls,
        "actions": _during(look, found, "actions", _ACTION, "wake", number),
        "opened": _transcript(look, opened) if calls else None,
    }


def _transcript(look: Look, call: int) -> dict[str, Any]:
    found = transcripts.load(look.db, call) or {"request": None, "reply": None}
    if request := found["request"]:
        for block in (*request["system"], *request["prompt"]):
            block["tokens"] = estimate_tokens(block["text"])
    return {"call": call, **found}


def _entry(look: Look, wake: dict[str, Any]) -> dict[str, str] | None:
    rows = _during(look, wake, "journal", ("number", "text"), "agent", wake["agent"])
    if not rows:
        return None
    return {"ref": sources.entry_id(wake["agent"], rows[-1]["number"]), "text": rows[-1]["text"]}


def _neighbours(look: Look, wake: dict[str, Any]) -> dict[str, int | None]:
    select = "SELECT id FROM wakes WHERE agent = ? AND id {} ? ORDER BY id {} LIMIT 1"
    return {
        name: look.db.value(select.format(*way), wake["agent"], wake["id"])
        for name, way in (("previous", ("<", "DESC")), ("next", (">", "ASC")))
    }


def _during(
    look: Look, wake: dict[str, Any], table: str, columns: tuple[str, ...], key: str, value: object
) -> list[dict[str, Any]]:
    """No index leads from a wake to its rows, but they lie between its two transactions."""
    first = look.first_id(table, "txn", wake["txn"])
    after = look.first_id(table, "txn", (wake["ended"] or look.txn) + 1)
    select = f"SELECT {', '.join(columns)} FROM {table} WHERE id >= ? AND id < ? AND +{key} = ?"
    rows = look.db.execute(f"{select} ORDER BY id", first, after, value)
    return [_named(columns, row) for row in rows]


def _one(look: Look, table: str, columns: tuple[str, ...], row_id: int) -> dict[str, Any]:
    row = look.db.row(f"SELECT {', '.join(columns)} FROM {table} WHERE id = ?", row_id)
    if row is None:
        when = "" if look.at is None else " yet, at this moment"
        raise BadInput(f"There is no {table.removesuffix('s')} {row_id}{when}.")
    return _named(columns, row)


def _named(columns: tuple[str, ...], row: tuple[Any, ...]) -> dict[str, Any]:
    named = dict(zip(columns, row, strict=True))
    return named | {"time": iso(named["time"])} if "time" in named else named


ROUTES = [reading("wake", wake)]
