"""Every version of an agent's files: its self, its carry-forward, its dream, its workspace."""

from collections.abc import Iterable
from typing import NamedTuple

from habitat import sources as source_ids
from habitat.store.db import Cache, Db, Txn

SOUL = "SOUL.md"
IDENTITY = "IDENTITY.md"
POLICY = "POLICY.md"
WORKING_MEMORY = "WORKING_MEMORY.md"
CARRY_FORWARD = "carry_forward.md"
DREAM = "dream.md"
DOCTRINE = "DOCTRINE.md"
SELF = (SOUL, IDENTITY, POLICY)
AGENT_FILES = (*SELF, WORKING_MEMORY, CARRY_FORWARD, DREAM)


class Version(NamedTuple):
    id: int
    agent: str
    path: str
    number: int
    text: str | None
    """None if the file was deleted."""
    origin: str


_SELECT = "SELECT id, agent, path, version, text, origin FROM documents"
_LATEST = Cache[dict[tuple[str, str], Version | None]](lambda _: {})
_SIZES = Cache[dict[str, dict[str, dict[str, int]]]](lambda _: {})
"""By agent, folder and path."""
EDITION = Cache[object](lambda _: object())
"""A new object whenever anyone's self, the doctrine or a prompt changes, which is seldom."""


def latest(db: Db, agent: str, path: str) -> Version | None:
    try:
        version: Version | None = db.caches[_LATEST][agent, path]  # A wake asks dozens of times.
        return version
    except KeyError:
        key = agent, path
    row = db.row(f"{_SELECT} WHERE agent = ? AND path = ? ORDER BY version DESC LIMIT 1", *key)
    return _kept(db, agent, path, None if row is None else Version._make(row))


def read(db: Db, agent: str, path: str) -> str | None:
    version = latest(db, agent, path)
    return None if version is None else version.text


def write(
    txn: Txn, agent: str, path: str, text: str | None, origin: str, sources: Iterable[str] = ()
) -> Version | None:
    """Add a version, unless the text is unchanged. None deletes. Returns the latest version."""
    last = latest(txn, agent, path)
    if text == (None if last is None else last.text):
        return last
    number = 1 if last is None else last.number + 1
    row = txn.insert(
        "documents",
        agent=agent,
        path=path,
        version=number,
        text=text,
        origin=origin,
        sources=source_ids.pack(sources),
    )
    if path not in (CARRY_FORWARD, DREAM) and not path.startswith("workspace/"):
        EDITION.drop(txn)
    if "/" in path:
        _SIZES.of(txn).pop(agent, None)
    return _kept(txn, agent, path, Version(row, agent, path, number, text, origin))


def _kept(db: Db, agent: str, path: str, version: Version | None) -> Version | None:
    if not path.startswith("workspace/"):  # Those are large, many and seldom read.
        _LATEST.of(db)[agent, path] = version
    return version


def written_since(db: Db, agent: str, path: str, txn: int, origin: str) -> Version | None:
    """The latest version, if `origin` wrote it after that transaction."""
    version = latest(db, agent, path)
    if version is None or version.origin != origin:
        return None
    return version if db.value("SELECT txn FROM documents WHERE id = ?", version.id) > txn else None


def first_saying(db: Db, agent: str, path: str, words: str) -> Version | None:
    """The version that brought these words into a file, in any letter case."""
    rows = db.execute(f"{_SELECT} WHERE agent = ? AND path = ? ORDER BY version", agent, path)
    versions = map(Version._make, rows)
    return next((v for v in versions if words.casefold() in (v.text or "").casefold()), None)


def sizes(db: Db, agent: str, folder: str) -> dict[str, int]:
    """Return the size in bytes of each file under a folder, by path."""
    try:
        return dict(db.caches[_SIZES][agent][folder])
    except KeyError:
        found = _SIZES.of(db).setdefault(agent, {})[folder] = _sizes(db, agent, folder)
        return dict(found)


def has_any(db: Db, agent: str, folder: str) -> bool:
    try:
        return bool(db.caches[_SIZES][agent][folder])
    except KeyError:
        return bool(sizes(db, agent, folder))


def _sizes(db: Db, agent: str, folder: str) -> dict[str, int]:
    rows = db.execute(
        "SELECT path, length(CAST(text AS BLOB)) FROM documents WHERE id IN"
        " (SELECT max(id) FROM documents WHERE agent = ? AND path > ? AND path < ? GROUP BY path)"
        " AND text IS NOT NULL ORDER BY path",
        agent,
        f"{folder}/",
        f"{folder}0",  # The character after the slash.
    )
    return dict(rows)


def changed_since(db: Db, after_id: int) -> list[Version]:
    """The latest version of each file that has a newer one than `after_id`."""
    newest = "SELECT max(id) FROM documents WHERE id > ? GROUP BY +agent, +path"
    return list(map(Version._make, db.execute(f"{_SELECT} WHERE id IN ({newest})", after_id)))
