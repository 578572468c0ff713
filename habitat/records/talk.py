"""Messages in channels. They share a table with notes, and so are cited as `message:ID`."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from actors.time import Instant
from habitat import sources as source_ids
from habitat.store.db import Db, Txn
from habitat.text import to_json


class Said(NamedTuple):
    origin: str
    channel: str
    room: str
    text: str
    thread: str | None = None
    title: str | None = None
    party: str | None = None
    """For a direct message, the one agent who may read it."""
    name: str | None = None
    """What a person calls themselves, which proves nothing."""
    reply_to: int | None = None
    mentions: tuple[str, ...] = ()
    chain: int = 0
    """0 for a person's. For an agent's or a bot's, one more than what it answers."""
    key: str | None = None
    said: Instant | None = None
    """The platform's time, which after a gap is earlier than ours."""
    id: int = 0
    time: Instant = 0

    @property
    def place(self) -> str:
        return f"{self.channel}/{self.room}"

    @property
    def source(self) -> str:
        return f"message:{self.id}"


_SELECT = f"SELECT {', '.join(Said._fields)} FROM messages"
_OPEN_TO = "recipient = ?1 AND id > ?2 AND coalesce(party, ?3) = ?3"


def add(txn: Txn, said: Said, sources: Iterable[str]) -> Said:
    columns = said._asdict() | {"mentions": to_json(said.mentions), "recipient": said.place}
    del columns["id"], columns["time"]
    number = txn.insert("messages", sources=source_ids.pack(sources), **columns)
    return said._replace(id=number, time=txn.time)


def find(db: Db, number: int | None) -> Said | None:
    if number is None or not 0 < number < 2**63:
        return None
    return _first(db, "id = ? AND channel IS NOT NULL", number)


def cited(db: Db, sources: Sequence[str]) -> Said:
    """Return the message that a percept's sources cite."""
    return _select(db, "id = ?", int(sources[0].removeprefix("message:")))[0]


def with_key(db: Db, channel: str, key: str) -> Said | None:
    """Return the message that was received or sent under a platform's id."""
    sent = "id = (SELECT message FROM channel_receipts WHERE channel = ? AND key = ?)"
    return _first(db, "channel = ? AND key = ?", channel, key) or _first(db, sent, channel, key)


def key_of(db: Db, said: Said) -> str | None:
    first_part = "SELECT key FROM channel_receipts WHERE message = ? ORDER BY id"
    return said.key or db.value(first_part, said.id)


def latest(db: Db, place: str, after_id: int, limit: int, reader: str = "") -> list[Said]:
    """Return a place's messages, newest first, without other agents' direct messages."""
    return _select(db, f"{_OPEN_TO} ORDER BY id DESC LIMIT ?4", place, after_id, reader, limit)


def count(db: Db, place: str, after_id: int, reader: str) -> int:
    return int(db.value(f"SELECT count(*) FROM messages WHERE {_OPEN_TO}", place, after_id, reader))


def written_by(db: Db, origin: str, limit: int) -> list[Said]:
    """Return someone's latest messages in any room, newest first."""
    return _select(db, "origin = ? AND channel IS NOT NULL ORDER BY id DESC LIMIT ?", origin, limit)


def replies(db: Db, origin: str, parents: Sequence[int]) -> list[Said]:
    """Return someone's replies to any of these messages."""
    among = "reply_to IN (SELECT value FROM json_each(?)) AND +origin = ?"
    return _select(db, among, to_json(parents), origin)


def last_in_thread(db: Db, channel: str, thread: str) -> Said | None:
    return _first(db, "thread = ? AND channel = ? ORDER BY id DESC", thread, channel)


def name_of(db: Db, origin: str) -> str | None:
    """Return the name that a person last gave."""
    said = _first(db, "origin = ? AND channel IS NOT NULL ORDER BY id DESC", origin)
    return said.name if said else None


def _first(db: Db, condition: str, *values: object) -> Said | None:
    return next(iter(_select(db, f"{condition} LIMIT 1", *values)), None)


def _select(db: Db, condition: str, *values: object) -> list[Said]:
    rows = map(Said._make, db.execute(f"{_SELECT} WHERE {condition}", *values))
    return [row._replace(mentions=tuple(json.loads(str(row.mentions)))) for row in rows]
