"""The keyword index. Each agent's terms carry its own prefix, so no search meets another's."""

import hashlib
from functools import cache

from habitat.memory.words import terms
from habitat.store.db import Db, Txn

_INSERT = "INSERT INTO memory_words (rowid, terms) VALUES (?, ?)"
# A view of the past hides later memories, but cannot hide them in this index.
_HOLDING = (
    "SELECT group_concat(rowid) FROM memory_words(?) WHERE rowid <= (SELECT max(id) FROM memories)"
)


def add(txn: Txn, agent: str, memory: int, held: tuple[str, ...]) -> None:
    txn.execute(_INSERT, memory, _document(agent, held))


def holding(db: Db, agent: str, term: str) -> str:
    """Return the ids of the memories that hold a term, rising, with commas between."""
    phrase = f'"{_prefix(agent)}{term}"'
    ids: str | None = db.value(_HOLDING, phrase)
    return ids or ""


def rebuild(db: Db) -> None:
    """Index `memories` afresh. Whoever removes rows from a copy of a store calls this."""
    db.execute("INSERT INTO memory_words (memory_words) VALUES ('delete-all')")
    rows = db.execute("SELECT id, agent, text FROM memories ORDER BY id")
    documents = ((memory, _document(agent, terms(text))) for memory, agent, text in rows)
    db.connection.executemany(_INSERT, documents)


def _document(agent: str, held: tuple[str, ...]) -> str:
    prefix = _prefix(agent)
    return " ".join(map(prefix.__add__, held))


@cache
def _prefix(agent: str) -> str:
    return hashlib.blake2b(agent.encode(), digest_size=5).hexdigest()
