"""A home's valley at any moment of its history, for a map. It reads, and changes nothing."""

from typing import Any

from actors.time import Instant
from habitat.store import past
from habitat.store.db import Db
from society.features.embodiment.log import snapshot_of, world_names

VALLEY = "valley"


def valleys(db: Db) -> list[str]:
    """`valley` if it is shared, and `valley/NAME` for each agent's own."""
    return [name for name in world_names(db) if name.partition("/")[0] == VALLEY]


def valley_at(db: Db, time: Instant, world: str = VALLEY) -> dict[str, Any] | None:
    """Its rooms, paths, keepers and offers as plain JSON, or None if it had not begun."""
    from world.valley.world import chart

    snapshot = snapshot_of(db, world, past.txn_at(db, time)) if world in valleys(db) else None
    return chart(snapshot, time) if snapshot else None
