"""What this home knows of the agents across its bridge: who they are, and what they wrote."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from actors.time import Instant
from habitat import sources
from habitat.agent.context import Agent
from habitat.errors import BadInput
from habitat.settings.load import Config, fold
from habitat.settings.schema import AT, EVERYBODY
from habitat.store.db import Db, Txn
from habitat.store.state import Slot
from habitat.text import to_json
from society.features.federation.settings import BRIDGE
from society.homes.pod.chain import ChainedEntry, WithheldPage
from society.homes.pod.shapes import Hex32, Name, PodShape

KIND = "bridge"
_SOURCE = "far:"
_ENTRIES = "SELECT id, origin, number, written, text, link, unbroken FROM far_entries"


class Address(NamedTuple):
    agent: str
    peer: str

    @classmethod
    def parse(cls, text: str) -> "Address | None":
        """`Sable@south`, or its origin."""
        agent, at, peer = text.strip().removeprefix(f"{KIND}:").rpartition(AT)
        return cls(agent.strip(), peer.strip().lower()) if at else None

    def __str__(self) -> str:
        return f"{self.agent}{AT}{self.peer}"

    @property
    def origin(self) -> str:
        return sources.outside(KIND, str(self))

    def covers(self, other: "Address") -> bool:
        """As `reads` means it: in any letter case, and with `*` for all of a peer's agents."""
        return self.peer == other.peer and fold(self.agent) in (*EVERYBODY, fold(other.agent))


class Resident(PodShape):
    """An agent that a peer shares."""

    name: Name
    alive: bool
    key: Hex32 | None = None
    """If it keeps a proof of life."""


class FarEntry(NamedTuple):
    id: int
    origin: str
    number: int
    written: Instant
    text: str
    link: bytes
    unbroken: bool

    @property
    def source(self) -> str:
        return f"{_SOURCE}{self.id}"


RESIDENTS = Slot[tuple[Resident, ...]]("residents", tuple[Resident, ...], ())
"""By peer, under `owner`."""


def owner(peer: str) -> str:
    """Of the state that is kept about a peer."""
    return sources.outside(KIND, peer)


def is_shared(config: Config, agent: str, peer: str) -> bool:
    return agent in config.agents and any(
        fold(name) in EVERYBODY or agent in config.groups.get(fold(name), ())
        for name in config.file[BRIDGE].peers[peer].agents
    )


def within_reach(agent: Agent) -> Iterator[Address]:
    config = agent.society.config
    for peer in config.file[BRIDGE].peers:
        if is_shared(config, agent.name, peer):
            residents = RESIDENTS.get(agent.store, owner(peer))
            yield from (Address(each.name, peer) for each in residents if each.alive)


def find(agent: Agent, typed: str) -> Address:
    """Raises BadInput, which names nobody: it may be shown to a model as the society's words."""
    known, wanted = {fold(str(each)): each for each in within_reach(agent)}, Address.parse(typed)
    if (found := known.get(fold(str(wanted)))) is None:
        raise BadInput(f"Nobody across the bridge is called {typed!r}.")
    return found


def read_by(agent: Agent) -> list[Address]:
    """As its `reads` has them."""
    return [address for address in map(Address.parse, agent.settings.reads) if address]


def key_of(db: Db, address: Address) -> str | None:
    residents = RESIDENTS.get(db, owner(address.peer))
    return next((each.key for each in residents if each.name == address.agent), None)


def add_entry(txn: Txn, author: Address, page: ChainedEntry | WithheldPage, source: str) -> bool:
    """Returns whether the chain broke here. An entry that has come before is let go."""
    last = last_entry(txn, author)
    number, link, was_unbroken = (last.number, last.link, last.unbroken) if last else (0, b"", True)
    if page.number <= number:
        return False
    follows = page.follows(number, link)
    txn.insert(
        "far_entries",
        number=page.number,
        written=page.time,
        link=bytes.fromhex(page.link),
        unbroken=was_unbroken and follows,
        text=page.text,
        origin=author.origin,
        sources=sources.pack([source]),
    )
    return bool(was_unbroken) and not follows


def last_entry(db: Db, author: Address) -> FarEntry | None:
    row = db.row(f"{_ENTRIES} WHERE origin = ? ORDER BY number DESC LIMIT 1", author.origin)
    return None if row is None else FarEntry._make(row)


def authors_after(db: Db, position: int) -> list[tuple[int, str]]:
    """The id and origin of each later entry, the newest first."""
    return db.rows("SELECT id, origin FROM far_entries WHERE id > ? ORDER BY id DESC", position)


def entries_at(db: Db, positions: Sequence[int]) -> Iterable[FarEntry]:
    """In the order given."""
    among = f"{_ENTRIES} WHERE id IN (SELECT value FROM json_each(?))"
    found = {row[0]: FarEntry._make(row) for row in db.execute(among, to_json(positions))}
    return [found[position] for position in positions]


def author_of(db: Db, source: str) -> str | None:
    """The origin of the entry that a source names, if it names one of these."""
    if not source.startswith(_SOURCE):
        return None
    select = "SELECT origin FROM far_entries WHERE id = ?"
    origin: str | None = db.value(select, source.removeprefix(_SOURCE))
    return origin
