"""What waits for an agent's attention. A percept stays until a whole wake has been shown it."""

from collections.abc import Iterable
from typing import NamedTuple

from actors.time import Instant
from habitat import sources as source_ids
from habitat.store.db import Db, Txn, until_written

FROM_OPERATOR = "operator"
NOTE = "note"
NOTICE = "notice"
"""A message from the system, such as that money came or that the last wake was cut short."""


class Percept(NamedTuple):
    id: int
    time: Instant
    text: str
    origin: str
    sources: tuple[str, ...]


def add(
    txn: Txn,
    agent: str,
    kind: str,
    text: str,
    origin: str,
    sources: Iterable[str] = (),
    *,
    urgent: bool = False,
    time: Instant | None = None,
) -> None:
    """Add a percept. An urgent one wakes the agent early, once its actor is nudged."""
    row = txn.number, time or txn.time, agent, kind, urgent, text, origin, source_ids.pack(sources)
    columns = "txn, time, agent, kind, urgent, text, origin, sources"
    txn.execute(f"INSERT INTO percepts ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *row)


def notify(txn: Txn, agent: str, text: str, sources: Iterable[str] = ()) -> None:
    """Leave a notice, unless the same words are already waiting."""
    same = "SELECT 1 FROM percepts WHERE agent = ? AND kind = ? AND text = ? AND ended IS NULL"
    if (sources := tuple(sources)) or txn.value(same, agent, NOTICE, text) is None:
        add(txn, agent, NOTICE, text, source_ids.SOCIETY, sources)


def waiting(db: Db, agent: str, kind: str, limit: int) -> list[Percept]:
    """Return the agent's waiting percepts of one kind, the newest first."""
    rows = db.rows(
        "SELECT id, time, text, origin, sources FROM percepts"
        " WHERE agent = ? AND kind = ? AND ended IS NULL ORDER BY id DESC LIMIT ?",
        agent,
        kind,
        limit,
    )
    return [Percept._make([*row, source_ids.unpack(packed)]) for *row, packed in rows]


def first_waiting_note(db: Db, agent: str, origin: str) -> tuple[str, ...]:
    """Return the sources of someone's oldest note that the agent has yet to be shown."""
    kind = FROM_OPERATOR if origin == source_ids.OPERATOR else NOTE
    whose = "agent = ? AND kind = ? AND origin = ? AND ended IS NULL"
    select = f"SELECT sources FROM percepts WHERE {whose} ORDER BY id LIMIT 1"
    return source_ids.unpack(db.value(select, agent, kind, origin) or "[]")


def count_waiting(db: Db, agent: str, kind: str) -> int:
    count = "SELECT count(*) FROM percepts WHERE agent = ? AND kind = ? AND ended IS NULL"
    return int(db.value(count, agent, kind))


@until_written("percepts")
def kinds_waiting(db: Db, agent: str, /) -> frozenset[str]:
    select = "SELECT DISTINCT kind FROM percepts WHERE agent = ? AND ended IS NULL"
    return frozenset([kind for (kind,) in db.execute(select, agent)])


@until_written("percepts")
def urgent_kind(db: Db, agent: str, /) -> str | None:
    select = "SELECT kind FROM percepts WHERE agent = ? AND ended IS NULL AND urgent LIMIT 1"
    kind: str | None = db.value(select, agent)
    return kind


def take(txn: Txn, percept_id: int) -> None:
    txn.end("percepts", percept_id)
