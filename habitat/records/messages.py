"""Notes, from an agent or the operator, to an agent or the operator."""

from collections.abc import Iterable
from typing import NamedTuple

from actors.time import Instant
from habitat import sources as source_ids
from habitat.store.db import Db, Txn

_SELECT = "SELECT id, time, origin, recipient, text FROM messages"
_KIND = "message:"


class Message(NamedTuple):
    id: int
    time: Instant
    origin: str
    recipient: str
    text: str

    @property
    def source(self) -> str:
        return f"{_KIND}{self.id}"


def send(txn: Txn, origin: str, recipient: str, text: str, sources: Iterable[str]) -> None:
    packed = source_ids.pack(sources)
    txn.insert("messages", origin=origin, recipient=recipient, text=text, sources=packed)


def to(db: Db, recipient: str, after_id: int, limit: int) -> list[Message]:
    select = f"{_SELECT} WHERE recipient = ? AND id > ? ORDER BY id LIMIT ?"
    return list(map(Message._make, db.execute(select, recipient, after_id, limit)))


def written_by(db: Db, origin: str, since: Instant, until: Instant) -> list[Message]:
    """Return someone's notes and posts between two instants, both included, oldest first."""
    select = f"{_SELECT} WHERE origin = ? AND time BETWEEN ? AND ? ORDER BY time, id"
    return list(map(Message._make, db.execute(select, origin, since, until)))


def cited(sources: Iterable[str]) -> list[int]:
    """Return the ids of the messages among some sources."""
    return [int(each.removeprefix(_KIND)) for each in sources if each.startswith(_KIND)]


def after(db: Db, message_id: int) -> list[Message]:
    return list(map(Message._make, db.execute(f"{_SELECT} WHERE id > ? ORDER BY id", message_id)))


def last_id(db: Db) -> int:
    return db.value("SELECT max(id) FROM messages") or 0
