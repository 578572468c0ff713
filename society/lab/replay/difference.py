"""The first difference between a record and its replay."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from actors.time import iso
from habitat.model import transcripts
from habitat.store.db import Db
from habitat.store.past import History
from habitat.text import clip, common_start, quote, to_json
from society.lab.replay.record import RecordedHistory

_BEFORE, _AFTER = 30, 60
"""Characters that are shown around the first that differs."""
_ON_THE_WALL_CLOCK = ("inputs", "received")
_TELLING = (
    "transcripts",
    "journal",
    "inputs",
    "actions",
    "messages",
    "documents",
    "calls",
    "wakes",
)
"""Of the differences in one transaction, the one that says most is in the first of these."""

Row = Mapping[str, Any]


class Difference(NamedTuple):
    txn: int
    table: str
    text: str

    @property
    def rank(self) -> tuple[int, int]:
        return self.txn, (*_TELLING, self.table).index(self.table)


def first(record: RecordedHistory, replayed: Db, after: int, through: int) -> str | None:
    """Among the transactions after one and up to another."""
    found = [
        difference
        for table in record.tables
        for difference in _in_table(table, record, replayed, after, through)
    ]
    through = min([through, *(difference.txn for difference in found)])
    found += _in_prompts(record.db, replayed, after, through)
    if not found:
        return None
    earliest = min(found, key=lambda difference: difference.rank)
    return f"at {iso(record.time_of(earliest.txn))}, {earliest.text}"


def _in_table(
    table: History, record: RecordedHistory, replayed: Db, after: int, through: int
) -> Iterator[Difference]:
    """A row's outcome is compared apart, as it belongs to a later transaction."""
    added = [c for c in table.columns if c not in table.outcome]
    added = [c for c in added if (table.name, c) != _ON_THE_WALL_CLOCK]
    order = "1, 2"
    if table.name in record.whole_since:  # Its ids count rows that are gone.
        added, order = [c for c in added if c != "id"], "id"
    whose = ["id", "agent"] if "agent" in added else ["id"]
    for when, columns in (("txn", added), ("ended", [*whose, *table.outcome])):
        if when not in table.columns:
            continue
        listed = ", ".join(f'"{column}"' for column in columns)
        select = (
            f"SELECT {listed} FROM {table.name} WHERE {when} > {after} AND {when} <= {through}"
            f" AND {record.is_kept(table.name)} ORDER BY {when}, {order}"
        )
        for pair in zip_longest(record.db.execute(select), replayed.execute(select)):
            if pair[0] != pair[1]:
                was, now = (row and dict(zip(columns, row, strict=True)) for row in pair)
                yield _between(table.name, when, was, now)
                break


def _between(table: str, when: str, was: Row | None, now: Row | None) -> Difference:
    which = "the end of " if when == "ended" else ""
    if was is not None and (now is None or was[when] < now[when]):
        told = f"the record has {which}{_named(table, was)}, and the replay does not."
        return Difference(was[when], table, f"{told}\n  recorded: {_brief(was)}")
    assert now is not None
    if was is None or now[when] < was[when]:
        told = f"the replay has {which}{_named(table, now)}, and the record does not."
        return Difference(now[when], table, f"{told}\n  replayed: {_brief(now)}")
    column = next(column for column in was if was[column] != now[column])
    values = [iso(row[column]) if column == "time" else row[column] for row in (was, now)]
    told = f"{_named(table, was)} differs in `{column}`.{_contrast(*values)}"
    return Difference(was[when], table, told)


def _in_prompts(record: Db, replayed: Db, after: int, through: int) -> Iterator[Difference]:
    made = "SELECT id, txn, agent, process FROM calls WHERE txn > ? AND txn <= ? ORDER BY id"
    for call, txn, agent, process in replayed.execute(made, after, through):
        if record.value("SELECT txn FROM calls WHERE id = ?", call) != txn:
            return
        was, now = _request(record, call), _request(replayed, call)
        if was != now:
            part = next(key for key in {**was, **now} if was.get(key) != now.get(key))
            told = f"the request of call {call} ({agent}, {process}) differs in {part}."
            yield Difference(txn, "transcripts", told + _contrast(was.get(part), now.get(part)))
            return


def _request(db: Db, call: int) -> dict[str, object]:
    try:
        request = (transcripts.load(db, call) or {})["request"]
    except (ValueError, LookupError, TypeError, AttributeError):
        return {"its record": "missing or unreadable"}
    blocks: Sequence[Row] = [*request.pop("system"), *request.pop("prompt")]
    sections = {f"section {n}, `{b['section']}`": b["text"] for n, b in enumerate(blocks, 1)}
    return sections | {f"its `{key}`": value for key, value in request.items()}


def _named(table: str, row: Row) -> str:
    if table == "journal":
        return f"journal entry {row['agent']}#{row['number']}"
    if "id" not in row:
        return f"{table} row {quote('/'.join(map(str, list(row.values())[:2])))}"
    whose = row.get("agent") or row.get("account")
    return f"{table} row {row['id']}{f' ({whose})' if whose else ''}"


def _brief(row: Row) -> str:
    shown = {k: v for k, v in row.items() if k not in ("id", "txn", "time") and v is not None}
    return clip(to_json({k: v for k, v in shown.items() if not isinstance(v, bytes)}), 60)


def _contrast(recorded: object, replayed: object) -> str:
    def text_of(value: object) -> str:
        if isinstance(value, bytes):
            return value.hex()
        return value if isinstance(value, str) else to_json(value)

    was, now = text_of(recorded), text_of(replayed)
    start = max(len(common_start(was, now)) - _BEFORE, 0)

    def shown(text: str) -> str:
        end = start + _BEFORE + _AFTER
        return quote(f"{'…' * (start > 0)}{text[start:end]}{'…' * (end < len(text))}")

    return f"\n  recorded: {shown(was)}\n  replayed: {shown(now)}"
