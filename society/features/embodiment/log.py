"""A world's place in the store: its snapshots, its recording and its charges."""

from collections.abc import Sequence
from typing import NamedTuple

from actors.time import Instant
from habitat.money import ledger
from habitat.store.db import Db, Txn
from habitat.store.writer import Store
from world import recording
from world.avatar import Message
from world.protocol import Charge, Input, Outcome, Snapshot

# It hops from key to key, and so never reads the versions between.
_LATEST_PARTS = """
WITH RECURSIVE keys (key) AS (
    SELECT min(key) FROM world_parts WHERE world = ?1
    UNION ALL
    SELECT (SELECT min(key) FROM world_parts WHERE world = ?1 AND key > keys.key)
    FROM keys WHERE key IS NOT NULL
)
SELECT key, (
    SELECT value FROM world_parts WHERE world = ?1 AND key = keys.key AND txn <= ?2
    ORDER BY txn DESC LIMIT 1
) FROM keys
"""

# It hops from world to world, and so never reads their parts.
_WORLDS = """
WITH RECURSIVE worlds (name) AS (
    SELECT min(world) FROM world_parts
    UNION ALL
    SELECT (SELECT min(world) FROM world_parts WHERE world > name) FROM worlds WHERE name NOT NULL
)
SELECT name FROM worlds WHERE name NOT NULL
"""


class Noticed(NamedTuple):
    id: int
    at: Instant
    kind: str
    player: str | None
    text: str


def world_names(db: Db) -> list[str]:
    """Of those that have begun."""
    return [name for (name,) in db.execute(_WORLDS)]


def snapshot_of(db: Db, world: str, txn: int = 2**62) -> dict[str, str]:
    """As that transaction left it, or else the latest."""
    parts = db.execute(_LATEST_PARTS, world, txn)
    return {key: value for key, value in parts if value is not None}


def noticed(db: Db, world: str, agent: str, after: int, limit: int) -> list[Noticed]:
    """What others have done in the agent's hearing, the newest first."""
    rows = db.execute(
        "SELECT id, at, kind, player, text FROM world_events"
        " WHERE world = ? AND noticed AND id > ? AND player IS NOT ? ORDER BY id DESC LIMIT ?",
        *(world, after, agent, limit),
    )
    return list(map(Noticed._make, rows))


def behind(db: Db, event: Noticed) -> list[str]:
    """The wake of its player's that brought it about, as a source."""
    wake = db.value(
        "SELECT id FROM wakes WHERE agent = ?"
        " AND txn <= (SELECT txn FROM world_events WHERE id = ?) ORDER BY id DESC LIMIT 1",
        *(event.player, event.id),
    )
    return [f"wake:{wake}"] if wake else []


class StoreLog:
    def __init__(self, store: Store, world: str) -> None:
        self._store = store
        self._world = world
        self._parts: Snapshot = snapshot_of(store, world)

    def snapshot(self) -> Snapshot | None:
        return self._parts or None

    def messages(self, limit: int) -> list[Message]:
        return recording.Recording(self._store.connection, self._world).messages(limit)

    def funds(self, player: str) -> int:
        return ledger.available(self._store, player)

    def commit(self, now: Instant, inputs: Sequence[Input], outcome: Outcome) -> None:
        parts = dict(outcome.snapshot or self._parts)

        def write(txn: Txn) -> None:
            changed = [k for k in {**self._parts, **parts} if parts.get(k) != self._parts.get(k)]
            txn.touched.update(("world_parts", self._world, key) for key in changed)
            for key in changed:
                row_values = self._world, key, txn.number, parts.get(key)
                txn.execute("INSERT INTO world_parts VALUES (?, ?, ?, ?)", *row_values)
            for table, row in recording.rows(now, inputs, outcome):
                txn.insert(table, world=self._world, **row)
            for charge in outcome.charges:
                _book(txn, charge)

        self._store.transact(write)
        self._parts = parts


def _book(txn: Txn, charge: Charge) -> None:
    kind = ledger.PostingKind(charge.kind)
    if kind is ledger.PostingKind.EARNING:
        ledger.move(txn, kind, ledger.WORLD, charge.player, charge.micro_usd, charge.memo)
    else:
        paid = min(charge.micro_usd, ledger.available(txn, charge.player))
        ledger.move(txn, kind, charge.player, charge.to or ledger.WORLD, paid, charge.memo)
