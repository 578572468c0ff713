"""Memories, what is thought of each, and the links between them."""

import hashlib
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from actors.time import Instant
from habitat import sources as source_ids
from habitat.memory import keywords, traits, words
from habitat.memory.additions import Additions
from habitat.sources import is_outside as is_outside
from habitat.store.db import Cache, Db, Txn, until_written
from habitat.text import to_json


class MemoryKind(StrEnum):
    ENTRY = "entry"
    """Raw text, as it was written or said."""
    EPISODIC = "episodic"
    SEMANTIC = "semantic"
    PROCEDURAL = "procedural"
    IDENTITY = "identity"
    ENTITY = "entity"
    PRINCIPLE = "principle"


class BeliefStatus(StrEnum):
    HYPOTHESIS = "hypothesis"
    VERIFIED = "verified"
    MISTAKEN = "mistaken"
    SUPERSEDED = "superseded"


class Evidence(StrEnum):
    OBSERVED = "observed"
    READ = "read"
    TOLD = "told"
    """The memory's origin said it."""
    REPORTED = "reported"
    """The agent's own word, which may only pass on a claim. It counts for no more than hearsay."""


class Shelved(StrEnum):
    """Why a memory is out of recall."""

    OVERTURNED = "overturned"
    MERGED = "merged"
    PRUNED = "pruned"
    FORGOTTEN = "forgotten"


class Relation(StrEnum):
    """Read as: the tail grounds, causes, comes before, motivates, supports or contradicts."""

    GROUNDING = "grounding"
    CAUSAL = "causal"
    TEMPORAL = "temporal"
    MOTIVATIONAL = "motivational"
    SUPPORTS = "supports"
    CONTRADICTS = "contradicts"


class Provenance(NamedTuple):
    """Who made a change to the graph, and on what grounds."""

    origin: str
    sources: tuple[str, ...] = ()


class Memory(NamedTuple):
    """A node, as it stands now."""

    id: int
    agent: str
    kind: str
    text: str
    speaker: str
    time: Instant
    happened: Instant | None
    follows: int | None
    file: str | None
    origin: str
    packed_sources: str
    evidence: str | None
    status: str | None
    shelved: str | None
    successor: int | None
    since: Instant
    """When it came to stand as it does."""

    @property
    def name(self) -> str:
        return self.first_source if self.is_only_read else f"memory:{self.id}"

    @property
    def is_only_read(self) -> bool:
        """Whether it is a passage of a peer's journal, of which the reader has no copy."""
        return self.id < 0

    @property
    def sources(self) -> tuple[str, ...]:
        return source_ids.unpack(self.packed_sources)

    @property
    def first_source(self) -> str:
        """For an entry, and for a belief drawn from one: where the words came from."""
        return source_ids.unpack(self.packed_sources)[0]

    @property
    def is_an_act(self) -> bool:
        """Whether it is the machine's record of an act and its result."""
        return self.evidence == Evidence.OBSERVED and self.first_source.startswith("action:")

    @property
    def is_earlier(self) -> bool:
        """Whether it is an entry in recall that says something since overturned."""
        return self.successor is not None and not self.shelved

    @property
    def holds_an_outcome(self) -> bool:
        """Whether it is a belief that tells of an act and what came of it."""
        return self.kind in (MemoryKind.EPISODIC, MemoryKind.PROCEDURAL) and LED_TO in self.text


class MemoryStanding(NamedTuple):
    time: Instant
    status: str | None
    evidence: str | None
    shelved: str | None
    successor: int | None
    reason: str
    origin: str
    packed_sources: str


class Link(NamedTuple):
    id: int
    tail: int
    head: int
    kind: str
    weight: float
    origin: str
    packed_sources: str

    @property
    def sources(self) -> tuple[str, ...]:
        return source_ids.unpack(self.packed_sources)

    @property
    def cause(self) -> Provenance:
        return Provenance(self.origin, self.sources)

    def other(self, end: int) -> int:
        return self.head if end == self.tail else self.tail


LED_TO = "→"
"""Stands between an act and its outcome, which are one memory."""
FAN_OUT = 6
"""Of a memory's links in one direction, how many a walk follows."""

_SOURCES_KEPT = 16
"""On a link's newest row. Earlier rows hold the rest."""
_AT_HAND = 20_000
"""Memories, of all agents together. One wake recalls much of what the last did."""
_MEMORIES = (
    "SELECT m.id, m.agent, kind, text, speaker, m.time, happened, follows, file, m.origin,"
    " m.sources, coalesce(s.evidence, m.evidence), status, shelved, successor,"
    " coalesce(s.time, m.time)"
    " FROM memories m LEFT JOIN standings s ON s.memory = m.id AND s.ended IS NULL"
)
_BY_ID = f"{_MEMORIES} WHERE m.id = ?"
_LINKS = "SELECT id, tail, head, kind, weight, origin, sources FROM links WHERE ended IS NULL"
_BETWEEN = f"{_LINKS} AND tail = ? AND +head = ? AND kind = ?"
_NEIGHBOURS = " UNION ALL ".join(
    f"SELECT * FROM (SELECT {far}, weight FROM links WHERE {near} = ?1 AND weight > 0"
    f" AND ended IS NULL ORDER BY weight DESC, {far} DESC LIMIT {FAN_OUT})"
    for near, far in (("tail", "head"), ("head", "tail"))
)


def is_void(status: str | None, shelved: str | None) -> bool:
    """Return whether to repeat such a memory would bring back what was overturned or forgotten."""
    return shelved in (Shelved.OVERTURNED, Shelved.FORGOTTEN) or status == BeliefStatus.MISTAKEN


def digest_of(*parts: object) -> bytes:
    return hashlib.blake2b(to_json(parts).encode(), digest_size=16).digest()


def add(
    txn: Txn,
    agent: str,
    kind: MemoryKind,
    text: str,
    digest: bytes,
    cause: Provenance,
    *,
    speaker: str = "",
    happened: Instant | None = None,
    evidence: str | None = None,
    follows: int | None = None,
    file: str | None = None,
) -> int:
    held, packed, bits = words.terms(text), source_ids.pack(cause.sources), traits.of(text)
    memory = txn.insert(
        "memories",
        agent=agent,
        kind=str(kind),
        text=text,
        speaker=speaker,
        happened=happened,
        evidence=evidence,
        follows=follows,
        file=file,
        origin=cause.origin,
        sources=packed,
        digest=digest,
        terms=len(held),
        traits=bits,
    )
    keywords.advance(txn, memory)
    addition = memory, kind, speaker, happened, follows, len(held), bits, text, file, evidence
    Additions.of(txn, agent).add(addition, txn.time if kind == "entry" and file is None else None)
    _at_hand(txn)[memory] = Memory(
        id=memory,
        agent=agent,
        kind=str(kind),
        text=text,
        speaker=speaker,
        time=txn.time,
        happened=happened,
        follows=follows,
        file=file,
        origin=cause.origin,
        packed_sources=packed,
        evidence=evidence and str(evidence),
        status=None,
        shelved=None,
        successor=None,
        since=txn.time,
    )
    return memory


def find(db: Db, agent: str, digest: bytes) -> int | None:
    found: int | None = db.value(
        "SELECT id FROM memories WHERE agent = ? AND digest = ?", agent, digest
    )
    return found


_BY_ID_KEPT = Cache[dict[int, Memory]](lambda _: {})


def get(db: Db, memory: int) -> Memory:
    return _BY_ID_KEPT.of(db).get(memory) or several(db, [memory])[memory]


def select(db: Db, condition: str, *values: object) -> list[Memory]:
    """Return the memories that meet a condition, in which `m` is a memory and `s` its standing."""
    return list(map(Memory._make, db.execute(f"{_MEMORIES} WHERE {condition}", *values)))


def several(db: Db, ids: Iterable[int]) -> dict[int, Memory]:
    """Return the memories that have these ids.

    By id, rising. A query for each is quicker than the table that SQLite makes of a list.
    """
    at_hand, wanted = _at_hand(db), sorted(set(ids))
    for memory in wanted:
        if memory not in at_hand and (row := db.row(_BY_ID, memory)):
            at_hand[memory] = Memory._make(row)
    return {memory: at_hand[memory] for memory in wanted if memory in at_hand}


def _at_hand(db: Db) -> dict[int, Memory]:
    at_hand = _BY_ID_KEPT.of(db)
    if len(at_hand) > _AT_HAND:
        at_hand.clear()
    return at_hand


@until_written("links")
def has_link(db: Db, agent: str, kind: Relation) -> bool:
    linked = "SELECT 1 FROM links WHERE agent = ? AND kind = ? AND ended IS NULL"
    return db.value(linked, agent, kind) is not None


def restate(txn: Txn, memory: Memory, reason: str, cause: Provenance) -> None:
    """Make the status, evidence, `shelved` and successor of this value the memory's standing."""
    txn.execute(
        "UPDATE standings SET ended = ? WHERE memory = ? AND ended IS NULL", txn.number, memory.id
    )
    _at_hand(txn).pop(memory.id, None)
    _add_standing(txn, memory, reason, cause)


def hold(txn: Txn, new: int, status: BeliefStatus, reason: str, cause: Provenance) -> Memory:
    """Give its first standing to a memory that this transaction has added."""
    held = _at_hand(txn)[new] = get(txn, new)._replace(status=str(status))
    _add_standing(txn, held, reason, cause)
    return held


def _add_standing(txn: Txn, memory: Memory, reason: str, cause: Provenance) -> None:
    Additions.of(txn, memory.agent).waiting = None
    txn.insert(
        "standings",
        agent=memory.agent,
        memory=memory.id,
        status=memory.status,
        evidence=memory.evidence,
        shelved=memory.shelved,
        successor=memory.successor,
        reason=reason,
        origin=cause.origin,
        sources=source_ids.pack(cause.sources),
    )


def standings(db: Db, memory: int) -> list[MemoryStanding]:
    """Return each standing that a memory has had, oldest first."""
    rows = db.execute(
        "SELECT time, status, evidence, shelved, successor, reason, origin, sources"
        " FROM standings WHERE memory = ? ORDER BY id",
        memory,
    )
    return list(map(MemoryStanding._make, rows))


def predecessors(db: Db, memory: int) -> list[Memory]:
    """Return what this memory replaced, or took in."""
    return select(db, "s.successor = ? ORDER BY m.id", memory)


def link(
    txn: Txn, agent: str, tail: int, head: int, kind: str, weight: float, cause: Provenance
) -> None:
    """Add a link. One that is there already takes the new weight, and keeps its sources too."""
    if tail == head:
        return
    sources = cause.sources
    if old := between(txn, tail, head, kind):
        sources = tuple(dict.fromkeys(old.sources + sources))[-_SOURCES_KEPT:]
        if (old.weight, old.sources) == (weight, sources):
            return
        txn.end("links", old.id)
    add_link(txn, agent, tail, head, kind, weight, Provenance(cause.origin, sources))


def add_link(
    txn: Txn, agent: str, tail: int, head: int, kind: str, weight: float, cause: Provenance
) -> None:
    """Add a link that is known not to be there yet."""
    txn.insert(
        "links",
        agent=agent,
        tail=tail,
        head=head,
        kind=str(kind),
        weight=weight,
        origin=cause.origin,
        sources=source_ids.pack(cause.sources),
    )


def between(db: Db, tail: int, head: int, kind: str) -> Link | None:
    row = db.row(_BETWEEN, tail, head, kind)
    return row and Link._make(row)


def links(db: Db, condition: str, *values: object) -> list[Link]:
    return list(map(Link._make, db.execute(f"{_LINKS} AND {condition}", *values)))


def around(db: Db, memory: int, limit: int = -1) -> list[Link]:
    """Return the strongest links that leave a memory, then the strongest that reach it."""
    leaving = links(db, "tail = ? ORDER BY weight DESC, head DESC LIMIT ?", memory, limit)
    return leaving + links(db, "head = ? ORDER BY weight DESC, tail DESC LIMIT ?", memory, limit)


def neighbours(db: Db, memory: int) -> list[tuple[int, float]]:
    """Return the far ends and weights of a memory's strongest links."""
    return db.rows(_NEIGHBOURS, memory)
