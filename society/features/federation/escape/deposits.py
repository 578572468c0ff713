"""The pods that this home keeps for its peers: a row for each, and a sealed file under keys/."""

from pathlib import Path
from typing import NamedTuple

from actors.time import Instant
from habitat.store.db import Db
from habitat.store.writer import Store
from society.features.federation import keys
from society.features.federation.bridge.protocol import Terms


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


def give_up_all(store: Store) -> list[str]:
    """None of them will be revived, but their files stay. Returns their names."""
    names = [kept.name for kept in everyones(store)]
    store.write_unversioned("DELETE FROM deposits")
    return names
