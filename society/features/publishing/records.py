"""What agents have published."""

import hashlib
import unicodedata
from typing import NamedTuple

from actors.time import Instant
from habitat import sources
from habitat.store.db import Db, Txn

ESSAY = "essay"
PAGE = "page"
_SLUG_BYTES = 80


class Work(NamedTuple):
    id: int
    time: Instant
    slug: str
    kind: str
    title: str
    published: Instant
    text: str


_STANDING = f"SELECT {', '.join(Work._fields)} FROM works WHERE ended IS NULL AND agent = ?"


def slug_of(title: str) -> str:
    """A file's name, in any script. Titles that differ only in case or punctuation are one."""
    folded = unicodedata.normalize("NFKC", title).casefold()
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded)
    whole = "-".join(spaced.split())
    if whole and whole != "index" and len(whole.encode()) <= _SLUG_BYTES:
        return whole
    start = whole.encode()[:_SLUG_BYTES].decode(errors="ignore")
    return f"{start}-{hashlib.sha256((whole or folded).encode()).hexdigest()[:8]}".lstrip("-")


def standing(db: Db, agent: str) -> list[Work]:
    """The newest first."""
    return list(map(Work._make, db.execute(f"{_STANDING} ORDER BY published DESC, id DESC", agent)))


def count(db: Db, agent: str) -> int:
    return int(db.value("SELECT count(*) FROM works WHERE ended IS NULL AND agent = ?", agent))


def slugs(db: Db, agent: str) -> set[str]:
    select = "SELECT slug FROM works WHERE ended IS NULL AND agent = ?"
    return {slug for (slug,) in db.execute(select, agent)}


def find(db: Db, agent: str, title: str) -> Work | None:
    row = db.row(f"{_STANDING} AND slug = ?", agent, slug_of(title))
    return None if row is None else Work._make(row)


def withdraw(txn: Txn, agent: str, slug: str) -> Work | None:
    """End a work and return it, or None if none stands under that name."""
    if (row := txn.row(f"{_STANDING} AND slug = ?", agent, slug)) is None:
        return None
    txn.end("works", row[0])
    return Work._make(row)


def put(txn: Txn, agent: str, title: str, kind: str, text: str, source: str) -> None:
    """A work of the same title is replaced, and keeps its date. No text withdraws it."""
    earlier = withdraw(txn, agent, slug_of(title))
    if text:
        about = {"agent": agent, "slug": slug_of(title), "kind": kind, "title": title, "text": text}
        published = earlier.published if earlier else txn.time
        txn.insert(
            "works", **about, published=published, origin=agent, sources=sources.pack([source])
        )
