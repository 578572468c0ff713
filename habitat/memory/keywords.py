"""The keyword index. Each agent's terms carry its own prefix, so no search meets another's.

Every write to it makes a new segment, which costs more than the memory does. So it takes memories
a block of ids at a time, and an agent's `Catalog` knows those of the block that is not full yet.
"""

import hashlib
from functools import cache

from habitat.memory.words import terms
from habitat.store.db import Db, Txn

BLOCK = 128

_INSERT = "INSERT INTO memory_words (rowid, terms) VALUES (?, ?)"
# A view of the past hides later memories, but cannot hide them in this index.
_HOLDING = (
    "SELECT group_concat(rowid) FROM memory_words(?) WHERE rowid <= (SELECT max(id) FROM memories)"
)


def advance(txn: Txn, memory: int) -> None:
    """Call it with each new id. The first of a block has the block before it indexed."""
    if memory % BLOCK == 0:
        _index(txn, "id >= ? AND id < ?", memory - BLOCK, memory)


def holding(db: Db, agent: str, term: str) -> str:
    """Return the ids of the indexed memories that hold a term, rising, with commas between."""
    phrase = f'"{_prefix(agent)}{term}"'
    ids: str | None = db.value(_HOLDING, phrase)
    return ids or ""


def rebuild(db: Db) -> None:
    """Index `memories` afresh. Whoever removes rows from a copy of a store calls this."""
    db.execute("INSERT INTO memory_words (memory_words) VALUES ('delete-all')")
    _index(db, "true")


def _index(db: Db, condition: str, *values: object) -> None:
    """It does no harm to index a memory twice."""
    rows = db.execute(
        f"SELECT id, agent, text FROM memories WHERE {condition} ORDER BY id", *values
    )
    documents = (
        (memory, " ".join(map(_prefix(agent).__add__, terms(text)))) for memory, agent, text in rows
    )
    db.connection.executemany(_INSERT, documents)


@cache
def _prefix(agent: str) -> str:
    return hashlib.blake2b(agent.encode(), digest_size=5).hexdigest()
