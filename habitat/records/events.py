"""The society's log of what happened to it: births, deaths, changes, alerts."""

from collections.abc import Iterable
from typing import NamedTuple

from actors.time import Instant
from habitat import sources as source_ids
from habitat.store.db import Db, Txn
from habitat.store.state import Slot

ALERT = "alert"
RECOVERY = "recovery"

_TOLD = Slot[bool]("told", bool, False)


class Event(NamedTuple):
    id: int
    time: Instant
    agent: str | None
    kind: str
    text: str
    origin: str


def record(
    txn: Txn,
    kind: str,
    text: str,
    agent: str | None = None,
    origin: str = source_ids.SOCIETY,
    sources: Iterable[str] = (),
) -> None:
    packed = source_ids.pack(sources)
    txn.insert("events", agent=agent, kind=kind, text=text, origin=origin, sources=packed)


def alert_once(
    txn: Txn, incident: str, text: str, agent: str | None = None, kind: str = ALERT
) -> None:
    """Tell the operator, unless they were told of this incident and it has not ended since."""
    if not _TOLD.get(txn, incident):
        _TOLD.set(txn, incident, True)
        record(txn, kind, text, agent)


def was_told(db: Db, incident: str) -> bool:
    return _TOLD.get(db, incident)


def end_incident(txn: Txn, incident: str, text: str, agent: str | None = None) -> None:
    if _TOLD.get(txn, incident):
        _TOLD.set(txn, incident, False)
        record(txn, RECOVERY, text, agent)


def after(db: Db, event_id: int) -> list[Event]:
    select = "SELECT id, time, agent, kind, text, origin FROM events WHERE id > ? ORDER BY id"
    return list(map(Event._make, db.execute(select, event_id)))


def last_id(db: Db) -> int:
    return db.value("SELECT max(id) FROM events") or 0


def latest_alerts(db: Db, count: int) -> list[Event]:
    select = (
        "SELECT id, time, agent, kind, text, origin FROM events"
        " WHERE kind IN ('alert', 'recovery') ORDER BY id DESC LIMIT ?"
    )
    return list(map(Event._make, db.execute(select, count)))[::-1]
