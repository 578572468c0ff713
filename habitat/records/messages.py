"""Notes, from an agent or the operator, to an agent or the operator."""

from collections.abc import Iterable
from typing import NamedTuple

from actors.time import Instant
from habitat import sources as source_ids
from habitat.store.db import Db, Txn, until_written

_SELECT = "SELECT id, time, origin, recipient, text FROM messages"
_KIND = "message:"
_ANY = 2**63 - 1
_MOST_CROSSED = 50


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


@until_written("messages")
def to(db: Db, recipient: str, after_id: int, limit: int, /) -> list[Message]:
    select = f"{_SELECT} WHERE recipient = ? AND id > ? ORDER BY id LIMIT ?"
    return list(map(Message._make, db.execute(select, recipient, after_id, limit)))


def written_by(db: Db, origin: str, since: Instant, until: Instant) -> list[Message]:
    """Return someone's notes and posts between two instants, both included, oldest first."""
    select = f"{_SELECT} WHERE origin = ? AND time BETWEEN ? AND ? ORDER BY time, id"
    return list(map(Message._make, db.execute(select, origin, since, until)))


def find(db: Db, number: int | None) -> Message | None:
    row = db.row(f"{_SELECT} WHERE id = ?", number)
    return None if row is None else Message._make(row)


def between(db: Db, origin: str, recipient: str, limit: int, through: int = _ANY) -> list[Message]:
    """Return one's notes to another, up to an id, newest first."""
    whose = "origin = ? AND recipient = ? AND channel IS NULL AND id <= ?"
    select = f"{_SELECT} WHERE {whose} ORDER BY id DESC LIMIT ?"
    return list(map(Message._make, db.execute(select, origin, recipient, through, limit)))


def notes_from(db: Db, origin: str, since: Instant, limit: int) -> list[Message]:
    """Return someone's latest notes, newest first."""
    if (last := last_sent(db, origin)) is None or last < since:
        return []
    whose = "origin = ? AND time >= ? AND +channel IS NULL"
    select = f"{_SELECT} WHERE {whose} ORDER BY time DESC, id DESC LIMIT ?"
    return list(map(Message._make, db.execute(select, origin, since, limit)))


@until_written("messages")
def last_sent(db: Db, origin: str) -> Instant | None:
    """Return when someone last sent a note or a post."""
    time: Instant | None = db.value("SELECT max(time) FROM messages WHERE origin = ?", origin)
    return time


def added_in(txn: Txn, origin: str) -> list[int]:
    """Return the ids of the notes and posts that someone has sent in this transaction."""
    if last_sent(txn, origin) != txn.time:
        return []
    select = "SELECT id FROM messages WHERE origin = ? AND time = ? AND txn = ? ORDER BY id"
    return [number for (number,) in txn.execute(select, origin, txn.time, txn.number)]


def could_answer(db: Db, reply: int, question: int) -> bool:
    """Whether a message is later than another, and its wake, if it had one, began after that."""
    began = (
        "SELECT wakes.txn FROM messages, calls, wakes WHERE messages.id = ?1"
        " AND messages.sources GLOB '[[]\"call:*' AND wakes.id = calls.wake"
        " AND calls.id = cast(substr(messages.sources, 8) AS INTEGER)"
    )
    crossed = f"SELECT ({began}) < txn FROM messages WHERE id = ?2"
    return reply > question and not db.value(crossed, reply, question)


def crossed(db: Db, number: int) -> list[int]:
    """Return what others said in a message's conversation while its author was writing it."""
    select = """
    SELECT other.id FROM messages AS own CROSS JOIN calls CROSS JOIN wakes
    CROSS JOIN messages AS other
    WHERE own.id = ?1 AND own.sources GLOB '[[]"call:*' AND wakes.id = calls.wake
    AND calls.id = cast(substr(own.sources, 8) AS INTEGER)
    AND other.id BETWEEN ?1 - ?2 AND ?1 AND other.txn > wakes.txn AND other.origin != own.origin
    AND (+other.channel, other.room, other.thread, other.party)
        IS (own.channel, own.room, own.thread, own.party)
    AND (own.channel NOT NULL OR (+other.origin, +other.recipient) = (own.recipient, own.origin))
    ORDER BY other.id"""
    return [other for (other,) in db.rows(select, number, _MOST_CROSSED)]


def is_circular(db: Db, number: int) -> bool:
    """Whether it is an operator's note that was planned ahead, or sent to several at once."""
    select = (
        "SELECT 1 FROM messages AS note WHERE id = ?1 AND origin = ?2 AND channel IS NULL AND"
        " (sources GLOB '[[]\"planned:*' OR EXISTS (SELECT 1 FROM messages WHERE"
        " id IN (?1 - 1, ?1 + 1) AND origin = ?2 AND sources = note.sources))"
    )
    return db.value(select, number, source_ids.OPERATOR) is not None


def cited(sources: Iterable[str]) -> list[int]:
    """Return the ids of the messages among some sources."""
    return [int(each.removeprefix(_KIND)) for each in sources if each.startswith(_KIND)]


def latest_to(db: Db, recipient: str, limit: int) -> list[Message]:
    select = f"{_SELECT} WHERE recipient = ? ORDER BY id DESC LIMIT ?"
    return list(map(Message._make, db.execute(select, recipient, limit)))


def after(db: Db, message_id: int) -> list[Message]:
    return list(map(Message._make, db.execute(f"{_SELECT} WHERE id > ? ORDER BY id", message_id)))


def last_id(db: Db) -> int:
    return db.value("SELECT max(id) FROM messages") or 0
