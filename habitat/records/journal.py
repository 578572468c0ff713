"""Journals: each agent's own words, numbered from 1 and chained by hash."""

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from actors.time import Instant, iso
from habitat import sources as source_ids
from habitat.store.db import Cache, Db, Txn
from habitat.store.state import Slot
from habitat.text import to_json

COLUMNS = "id, agent, number, time, trigger, text, sources, link, local_sources"
LONGEST_ENTRY = 8_000
"""The longest entry, in characters."""
_RECENT = 512
"""How many of all journals' newest entries are cached. Each is read many times."""
_TAIL = 12
"""How many of each agent's newest entries are cached."""
_number = attrgetter("number")

READ_THROUGH = Slot[int]("read through", int, 0)
"""The position up to which an agent has read its peers' entries."""


class Entry(NamedTuple):
    position: int
    """The entry's place among the entries of all journals."""
    agent: str
    number: int
    time: Instant
    trigger: str
    text: str
    packed_sources: str
    link: bytes
    local_sources: str | None = None
    """For an entry written in another home: its sources, by their ids in this home."""

    @property
    def id(self) -> str:
        return source_ids.entry_id(self.agent, self.number)

    @property
    def sources(self) -> tuple[str, ...]:
        """The call that wrote the entry, and what its wake was shown for the first time."""
        return source_ids.unpack(self.local_sources or self.packed_sources)

    def as_json(self) -> dict[str, object]:
        return {
            "id": self.id,
            "time": iso(self.time),
            "agent": self.agent,
            "text": self.text,
            "trigger": self.trigger,
            "sources": source_ids.unpack(self.packed_sources),
            "link": self.link.hex(),
        }

    def as_line(self) -> str:
        return to_json(self.as_json())


class _Recent:
    """The newest entries of all journals."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = {entry.position: entry for entry in entries}
        self.authors = [(entry.position, entry.agent) for entry in self.entries.values()]
        """Each entry's position and author, in rising order."""

    def add(self, entry: Entry) -> None:
        self.entries[entry.position] = entry
        self.authors.append((entry.position, entry.agent))
        if len(self.authors) > _RECENT:
            del self.entries[self.authors.pop(0)[0]]


_OWN_NEWEST = Cache[dict[str, list[Entry]]](lambda _: {})
_EVERYONES_NEWEST = Cache[_Recent](lambda db: _Recent(tail(db, None, _RECENT)))


def append(txn: Txn, agent: str, text: str, trigger: str, sources: Iterable[str]) -> Entry:
    own, recent = _own_newest(txn, agent), _EVERYONES_NEWEST.of(txn)
    number, previous = (own[-1].number + 1, own[-1].link) if own else (1, b"")
    packed = source_ids.pack(sources)
    digest = digest_of(number, txn.time, trigger, text, packed)
    link = link_of(previous, digest)
    position = txn.insert(
        "journal",
        agent=agent,
        number=number,
        trigger=trigger,
        text=text,
        origin=agent,
        sources=packed,
        digest=digest,
        link=link,
    )
    entry = Entry(position, agent, number, txn.time, trigger, text, packed, link)
    own[:] = *own[1 - _TAIL :], entry
    recent.add(entry)
    return entry


def tail(db: Db, agent: str | None, count: int) -> list[Entry]:
    """The last entries of one journal, or of all, oldest first."""
    if agent is None:
        return _select(db, "true ORDER BY id DESC LIMIT ?", count)[::-1]
    return after(db, agent, length(db, agent) - count)


def after(db: Db, agent: str, number: int, limit: int = -1) -> list[Entry]:
    own = _own_newest(db, agent)
    if len(own) < _TAIL or number + 1 >= own[0].number:
        newer = own[bisect_right(own, number, key=_number) :]
        return newer if limit < 0 else newer[:limit]
    return _select(db, "agent = ? AND number > ? ORDER BY number LIMIT ?", agent, number, limit)


def find(db: Db, agent: str, number: int) -> Entry | None:
    found = after(db, agent, number - 1, 1)
    return found[0] if found and found[0].number == number else None


def at_positions(db: Db, positions: Sequence[int]) -> list[Entry]:
    """Return the entries at these positions, in the order given."""
    recent, older = _EVERYONES_NEWEST.of(db).entries, {}
    if missing := [at for at in positions if at not in recent]:
        found = _select(db, "id IN (SELECT value FROM json_each(?))", to_json(missing))
        older = {entry.position: entry for entry in found}
    return [recent.get(at) or older[at] for at in positions]


def unread(
    db: Db, reader: str, peers: Sequence[str] | None, after_position: int, limit: int
) -> tuple[list[tuple[int, str]], int]:
    """The position and author of the peers' newest entries, and how many there are in all.

    With no `peers` named, they are everyone but the reader.
    """
    recent = _EVERYONES_NEWEST.of(db).authors
    if len(recent) < _RECENT or recent[0][0] <= after_position:
        new = recent[bisect_left(recent, (after_position + 1,)) :][::-1]
        if peers is None:
            found = [each for each in new if each[1] != reader]
        else:
            found = [each for each in new if each[1] in peers]
        return found[:limit], len(found)
    whose = "agent != ?" if peers is None else "agent IN (SELECT value FROM json_each(?))"
    values = reader if peers is None else to_json(peers), after_position
    among = f"FROM journal WHERE {whose} AND id > ?"
    newest = db.rows(f"SELECT id, agent {among} ORDER BY id DESC LIMIT ?", *values, limit)
    total = len(newest) if len(newest) < limit else db.value(f"SELECT count(*) {among}", *values)
    return newest, total


def newest(
    db: Db,
    reader: str,
    peers: Sequence[str] | None,
    limit: int,
    period: tuple[Instant, Instant] | None = None,
) -> list[Entry]:
    """Return the peers' newest entries, or those of a period, newest first. See `unread`."""
    whose = "agent != ?" if peers is None else "agent IN (SELECT value FROM json_each(?))"
    who = reader if peers is None else to_json(peers)
    if period:  # The plus keeps SQLite to the index of times.
        within = f"+{whose} AND time >= ? AND time < ? ORDER BY time DESC, id DESC LIMIT ?"
        return _select(db, within, who, *period, limit)
    latest = f"SELECT id FROM journal WHERE {whose} ORDER BY id DESC LIMIT ?"
    return _select(db, f"id IN ({latest}) ORDER BY id DESC", who, limit)


def everyones(db: Db, after_position: int = 0) -> Iterator[Entry]:
    rows = db.execute(f"SELECT {COLUMNS} FROM journal WHERE id > ? ORDER BY id", after_position)
    return map(Entry._make, rows)


def last_position(db: Db) -> int:
    position: int = db.value("SELECT coalesce(max(id), 0) FROM journal")
    return position


def length(db: Db, agent: str) -> int:
    own = _own_newest(db, agent)
    return own[-1].number if own else 0


def verify(db: Db) -> Iterator[str]:
    """Name each entry that was changed, and each place where a chain is broken."""
    heads: dict[str, tuple[int, bytes]] = {}
    for agent, number, time, trigger, text, packed, digest, link in db.execute(
        "SELECT agent, number, time, trigger, text, sources, digest, link FROM journal ORDER BY id"
    ):
        name = source_ids.entry_id(agent, number)
        last_number, previous = heads.get(agent, (0, b""))
        if digest != digest_of(number, time, trigger, text, packed):
            yield f"journal entry {name} does not match its digest"
        elif number != last_number + 1 or link != link_of(previous, digest):
            yield f"the journal's hash chain is broken at {name}"
        heads[agent] = number, link


def _own_newest(db: Db, agent: str) -> list[Entry]:
    try:
        newest: list[Entry] = db.caches[_OWN_NEWEST][agent]
    except KeyError:
        newest = _select(db, "agent = ? ORDER BY number DESC LIMIT ?", agent, _TAIL)[::-1]
        _OWN_NEWEST.of(db)[agent] = newest
    return newest


def _select(db: Db, condition: str, *values: object) -> list[Entry]:
    rows = db.execute(f"SELECT {COLUMNS} FROM journal WHERE {condition}", *values)
    return list(map(Entry._make, rows))


def digest_of(number: int, time: Instant, trigger: str, text: str, packed_sources: str) -> bytes:
    return hashlib.sha256(to_json([number, time, trigger, text, packed_sources]).encode()).digest()


def link_of(previous: bytes, digest: bytes) -> bytes:
    return hashlib.sha256(previous + digest).digest()
