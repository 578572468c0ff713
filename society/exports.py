"""The tables of `society export`: the history, in a form that outlasts the store's own."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TextIO

from actors.time import iso
from dreams import records
from habitat import journal, transcripts
from habitat.store import Db
from habitat.text import to_json
from society.embodiment import exports as embodiment
from society.memory import exports as memory

Row = Mapping[str, Any]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_DECODERS: Mapping[str, Callable[[Any], Any]] = {
    "time": iso,
    "sources": json.loads,
    "paid": bool,
    "late": bool,
    "yes": bool,
    "passes": bool,
    **dict.fromkeys(("cues", "appraisal", "old"), json.loads),
    "decided_by": lambda packed: json.loads(packed or "[]"),
}


class Table(NamedTuple):
    fields: Sequence[str]
    rows: Callable[[Db], Iterable[Row]]


def write_json_lines(table: Table, db: Db, out: TextIO) -> None:
    out.writelines(to_json(row) + "\n" for row in table.rows(db))


def write_csv(table: Table, db: Db, out: TextIO) -> None:
    writer = csv.writer(out)
    writer.writerow(table.fields)
    writer.writerows([_cell(row[field]) for field in table.fields] for row in table.rows(db))


def _cell(value: object) -> object:
    if isinstance(value, str):  # A spreadsheet would run it.
        return f"'{value}" if value.lstrip(" \n").startswith(_FORMULA_STARTS) else value
    return to_json(value) if isinstance(value, bool | list | tuple | dict) else value


def _selected(columns: Sequence[str], source: str, **extra: Callable[[Db, Row], Any]) -> Table:
    """Each of `extra` is a field that is worked out from the row."""
    fields = [column.rpartition(" ")[2] for column in columns]

    def rows(db: Db) -> Iterator[Row]:
        for values in db.execute(f"SELECT {', '.join(columns)} FROM {source} ORDER BY id"):
            row = dict(zip(fields, values, strict=True))
            row |= {key: decode(row[key]) for key, decode in _DECODERS.items() if key in row}
            yield row | {field: find(db, row) for field, find in extra.items()}

    return Table([*fields, *extra], rows)


def _transcripts(db: Db) -> Iterator[Row]:
    for call in TABLES["calls"].rows(db):
        about = {key: call[key] for key in ("id", "time", "agent", "process", "model")}
        yield about | (transcripts.load(db, call["id"]) or {"request": None, "reply": None})


def _dream_lines(db: Db, dream: Row) -> list[Row]:
    return [line._asdict() for line in records.lines_of(db, dream["id"])]


_ROW = ("id", "time", "agent")
_TEXT = ("text", "origin", "sources")
_FILE = ("id", "time", "nullif(agent, '') AS agent", "path AS file", "version", *_TEXT)
_IN_WORLD = ("id", "at AS time", "world", "player AS agent", "kind")
_IS_SELF = "path IN ('SOUL.md', 'IDENTITY.md', 'POLICY.md')"

TABLES: Mapping[str, Table] = {
    "journal": Table(
        ("id", "time", "agent", "text", "trigger", "sources", "link"),
        lambda db: (entry.as_json() for entry in journal.everyones(db)),
    ),
    "ledger": _selected(
        ("id", "time", "nullif(account, '@society') AS agent", "kind", "micro_usd", "memo"),
        "ledger WHERE account = '@society' OR account NOT LIKE '@%'",
    ),
    "calls": _selected(
        (
            *(*_ROW, "process", "model", "coalesce(input_tokens, 0) AS input_tokens"),
            "coalesce(output_tokens, 0) AS output_tokens",
            "coalesce(micro_usd, 0) AS micro_usd",
            "coalesce(cached_tokens, 0) AS cached_tokens",
            "coalesce(outcome, 'open') AS outcome",
            *("detail", "reserved AS reserved_micro_usd", "agent_micro_usd", "paid", "wake"),
        ),
        "calls",
    ),
    "dreams": _selected((*_ROW, "night", "text", "late", "sources"), "dreams", lines=_dream_lines),
    "messages": _selected(
        ("id", "time", "origin AS sender", "recipient", "text", "sources"), "messages"
    ),
    "actions": _selected(
        (*_ROW, "wake", "call", "tool", "arguments", "outcome", "result", "origin"), "actions"
    ),
    "transcripts": Table((*_ROW, "process", "model", "request", "reply"), _transcripts),
    "selves": _selected(_FILE, f"documents WHERE {_IS_SELF}"),
    "beliefs": Table(memory.FIELDS, memory.beliefs),
    "events": _selected((*_ROW, "kind", *_TEXT), "events"),
    "wakes": _selected((*_ROW, "trigger", "outcome", "micro_usd"), "wakes"),
    "goals": _selected((*_ROW, "title", "progress", "status", "sources"), "goals"),
    "files": _selected(_FILE, f"documents WHERE NOT {_IS_SELF}"),
    "outside": _selected((*_ROW, "wake", "kind", "text", "origin"), "outside"),
    "world_inputs": _selected((*_IN_WORLD, "data"), "world_inputs"),
    "world_events": _selected((*_IN_WORLD, "text"), "world_events"),
    "world_frames": Table(embodiment.FIELDS, embodiment.frames),
    "inbox": _selected(
        (
            *(*_ROW, "kind", "subject", "text", "reason"),
            *("coalesce(outcome, 'waiting') AS outcome", "answer", "sources", "decided_by"),
        ),
        "petitions",
    ),
    "votes": _selected(
        ("id", "time", "origin AS agent", "petition", "yes", "text", "sources"), "votes"
    ),
    "wishes": _selected(
        (*_ROW, "text", "coalesce(outcome, 'open') AS outcome", "sources"), "wishes"
    ),
    "submissions": _selected((*_ROW, "wake", "tool", "judge", "outcome", *_TEXT), "submissions"),
    "opinions": _selected((*_ROW, "submission", "kind", "passes", "figure", *_TEXT), "opinions"),
    "hunches": _selected((*_ROW, "judge", "cues", "passes", "outcome", *_TEXT), "hunches"),
    "episodes": _selected(
        (*_ROW, "act", "outcome", "appraisal", "lesson", "origin", "sources"), "episodes"
    ),
    "lessons": _selected((*_ROW, *_TEXT), "lessons"),
    "suggestions": _selected(
        (*_ROW, "file", "kind", "subject", "old", "new", "reason", "outcome", "wake", "sources"),
        "suggestions",
    ),
    "remarks": _selected((*_ROW, "process", "subject", *_TEXT), "remarks"),
    "drives": _selected((*_ROW, "energy", "novelty", "company", "coherence", "sources"), "drives"),
    "pulses": _selected((*_ROW, "actor", "text"), "pulses"),
}
