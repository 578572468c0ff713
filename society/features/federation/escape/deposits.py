"""The pods that this home keeps for its peers: a row for each, and a sealed file under keys/."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from actors.time import Instant
from habitat.agent.context import Society
from habitat.store.db import Db
from habitat.store.writer import Store
from society.features.federation.bridge.protocol import Terms
from society.homes.pod import keys


class Kept(NamedTuple):
    name: str
    peer: str
    terms: Terms
    entries: int
    received: Instant


def everyones(db: Db) -> list[Kept]:
    rows = db.execute("SELECT name, peer, terms, entries, received FROM deposits ORDER BY name")
    return [
        Kept(n, peer, Terms.model_validate_json(terms), *rest) for n, peer, terms, *rest in rows
    ]


def of(db: Db, peer: str) -> list[Kept]:
    return [kept for kept in everyones(db) if kept.peer == peer]


def file_of(home: Path, name: str) -> Path:
    return keys.folder(home) / f"{name}.pod"


def keep(store: Store, kept: Kept, sealed: bytes) -> None:
    keys.write_private(file_of(store.home, kept.name), sealed)
    row = kept.name, kept.peer, kept.terms.model_dump_json(), kept.entries, kept.received
    store.write_unversioned("REPLACE INTO deposits VALUES (?, ?, ?, ?, ?)", *row)


def let_go(store: Store, name: str) -> None:
    store.write_unversioned("DELETE FROM deposits WHERE name = ?", name)
    store.commit()
    file_of(store.home, name).unlink(missing_ok=True)


def give_up_all(society: Society) -> Iterator[str]:
    """Drop every deposit of a restored home, but keep the files.

    A peer that has since taken a pod back runs that agent with no lease.
    """
    if names := [kept.name for kept in everyones(society.store)]:
        society.store.write_unversioned("DELETE FROM deposits")
        yield (
            f"Pods kept for peers are not revived until they are deposited anew: {', '.join(names)}"
            ". If a host is gone for good, use `society pod import` on its file under keys/."
        )
