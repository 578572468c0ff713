"""`sites/NAME/`: a copy of each agent's works, written after the commit and repaired at start.

To delete a work's page is to withdraw the work.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from habitat.agent.context import Society
from habitat.files import copies
from habitat.files.copies import Copy
from habitat.records import events, percepts
from habitat.records.life import LIFE
from habitat.sources import OPERATOR
from habitat.store import inputs
from habitat.store.db import Cache, Db, Txn
from habitat.store.writer import Store
from habitat.text import quote, to_json
from society.features.publishing import records
from society.features.publishing.settings import WORKS

FOLDER = "sites"
_BEHIND = Cache[set[str]](lambda db: {a for (a,) in db.execute("SELECT DISTINCT agent FROM works")})
"""The agents whose sites may be out of date: at first, all who have one."""
_CHANGED_AT = Cache[dict[str, int | None]](lambda _: {})
"""When each site's folder had last changed, as of its last writing."""
WITHDRAWAL = "withdraw work"
"""A kind of input."""
_FEED = "feed.xml"


def on_withdrawal(txn: Txn, society: Society, command: inputs.Input) -> str:
    agent, sources = command.payload["agent"], [command.source]
    for slug in command.payload["slugs"]:
        if work := records.withdraw(txn, agent, slug):
            told = f"The operator withdrew {quote(work.title)} from {agent}'s site."
            events.record(txn, "work", told, agent, OPERATOR, sources)
            percepts.notify(txn, agent, told, [*sources, f"work:{work.id}"])
    mark_changed(txn, agent)
    return "They are withdrawn."


def mark_changed(db: Db, agent: str) -> None:
    _BEHIND.of(db).add(agent)


def write(society: Society, repair: bool) -> None:
    store = society.store
    if repair:
        _BEHIND.drop(store)
    behind = _BEHIND.of(store)
    changed_at = _CHANGED_AT.of(store)
    behind.update(a for a, then in changed_at.items() if _changed_at(store.home, a) != then)
    for agent in sorted(behind):
        changed_at[agent] = _changed_at(store.home, agent)
        try:
            _write_site(society, agent)
        except copies.IN_THE_WAY as obstacle:
            copies.report_obstacle(store, f"{FOLDER}/{agent}", obstacle)
    behind.clear()


def _changed_at(home: Path, agent: str) -> int | None:
    try:
        return (home / FOLDER / agent).stat().st_mtime_ns
    except OSError:
        return None


def _deleted(store: Store, folder: str, works: list[records.Work]) -> set[str]:
    """Return the slugs whose pages were deleted. A folder that lacks its feed too was lost."""

    def was_deleted(where: str) -> bool:
        known = copies.known(store, where)
        return bool(known.mark) and not (known.next_mark or os.path.lexists(store.home / where))

    if not (store.home / folder / _FEED).is_file():
        return set()
    return {work.slug for work in works if was_deleted(f"{folder}{work.slug}.html")}


def _write_site(society: Society, agent: str) -> None:
    from society.features.publishing import render

    store, folder = society.store, f"{FOLDER}/{agent}/"
    base_url = society.config.agents.get(agent, society.config.file)[WORKS].base_url
    born = LIFE.get(store, agent).born or 0
    works = records.standing(store, agent)
    deleted = _deleted(store, folder, works)
    withdrawal = {"agent": agent, "slugs": sorted(deleted)}
    waiting = "SELECT 1 FROM inputs WHERE txn IS NULL AND kind = ? AND payload = ?"
    if deleted and not store.value(waiting, WITHDRAWAL, to_json(withdrawal)):
        inputs.leave(store, WITHDRAWAL, withdrawal)
    made = render.files(agent, [work for work in works if work.slug not in deleted], base_url, born)
    gone = {f"{folder}{slug}.html" for slug in deleted}  # Their marks stay until that is applied.
    wanted: dict[str, bytes | None] = dict.fromkeys(sorted({*_written(store, folder)} - gone))
    wanted |= {folder + name: data for name, data in made.items()}
    changes = {where: data for where, data in wanted.items() if _prepare(store, agent, where, data)}
    store.commit()
    for where, data in changes.items():
        if data is None:
            (store.home / where).unlink(missing_ok=True)
            store.write_unversioned("DELETE FROM copies WHERE path = ?", where)
        else:
            copies.write_whole(store.home / where, data)
            copies.remember(store, where, Copy(mark=copies.digest(data)))
    copies.sync(store.home, changes)


def _prepare(store: Store, agent: str, where: str, data: bytes | None) -> bool:
    """Whether the file is to be written or removed. What a person put there is set aside."""
    file, known = store.home / where, copies.known(store, where)
    found, wanted = _digest(file), None if data is None else copies.digest(data)
    if data is not None and found == wanted == known.mark:
        return False
    if found not in (None, wanted, known.mark, known.next_mark) and not copies.is_torn(
        known, data or b"", file.read_bytes()
    ):
        kept = copies.set_aside(file).name
        told = f"{where} had been changed. It is restored, and the changed copy is {kept}."
        store.transact(events.record, events.ALERT, told, agent)
    copies.remember(store, where, Copy(mark=_digest(file), next_mark=wanted))
    return True


def _written(db: Db, folder: str) -> list[str]:
    select = "SELECT path FROM copies WHERE path > ? AND path < ?"
    return [path for (path,) in db.execute(select, folder, f"{folder[:-1]}0")]


def _digest(file: Path) -> str | None:
    return copies.digest(file.read_bytes()) if file.is_file() else None


def verify(db: Db, home: Path) -> Iterator[str]:
    for where in _written(db, f"{FOLDER}/"):
        known, found = copies.known(db, where), _digest(home / where)
        if found is not None and found not in (known.mark, known.next_mark):
            yield f"{where} differs from the store; the next run restores it"
