"""Notes, from an agent or the operator, to an agent or the operator."""

from collections.abc import Iterable
from typing import NamedTuple

from actors.time import Instant
from habitat import sources as source_ids
from habitat.store.db import Db, Txn

_SELECT = "SELECT id, time, origin, recipient, text FROM messages"


class Message(NamedTuple):
    id: int
    time: Instant
    origin: str
    recipient: str
    text: str


def send(txn: Txn, origin: str, recipient: str, text: str, sources: Iterable[str]) -> None:
    packed = source_ids.pack(sources)
    txn.insert("messages", origin=origin, recipient=recipient, text=text, sources=packed)


def to(db: Db, recipient: str, after_id: int, limit: int) -> list[Message]:
    select = f"{_SELECT} WHERE recipient = ? AND id > ? ORDER BY id LIMIT ?"
    return list(map(Message._make, db.execute(select, recipient, after_id, limit)))


def after(db: Db, message_id: int) -> list[Message]:
    return list(map(Message._make, db.execute(f"{_SELECT} WHERE id > ? ORDER BY id", message_id)))


def last_id(db: Db) -> int:
    return db.value("SELECT max(id) FROM messages") or 0
