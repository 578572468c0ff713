"""The keyword index. Each agent's terms carry its own prefix, so no search meets another's."""

import hashlib
from functools import cache

from habitat.memory.words import terms
from habitat.store import Db, Txn

_INSERT = "INSERT INTO memory_words (rowid, terms) VALUES (?, ?)"


def add(txn: Txn, agent: str, memory: int, text: str) -> None:
    txn.execute(_INSERT, memory, _document(agent, text))


def newest(db: Db, agent: str, wanted: tuple[str, ...], limit: int) -> str:
    """The ids of the latest memories that hold all these terms, newest first, with commas."""
    prefix = _prefix(agent)
    ids: str | None = db.value(
        "SELECT group_concat(rowid) FROM"
        " (SELECT rowid FROM memory_words(?) ORDER BY rowid DESC LIMIT ?)",
        " ".join(f'"{prefix}{term}"' for term in wanted),
        limit,
    )
    return ids or ""


def rebuild(db: Db) -> None:
    """Index `memories` afresh. Whoever removes rows from a copy of a store calls this."""
    db.execute("INSERT INTO memory_words (memory_words) VALUES ('delete-all')")
    rows = db.execute("SELECT id, agent, text FROM memories ORDER BY id")
    db.connection.executemany(_INSERT, ((id, _document(agent, text)) for id, agent, text in rows))


def _document(agent: str, text: str) -> str:
    prefix = _prefix(agent)
    return " ".join(prefix + term for term in terms(text))


@cache
def _prefix(agent: str) -> str:
    return hashlib.blake2b(agent.encode(), digest_size=5).hexdigest()
