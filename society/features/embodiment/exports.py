"""The recording, a row for each tick on which something moved."""

from collections.abc import Iterator, Mapping
from typing import Any

from actors.time import to_datetime
from habitat.store.db import Db
from world.recording import Recording

FIELDS = ("time", "world", "poses")


def frames(db: Db) -> Iterator[Mapping[str, Any]]:
    """World by world. After its first row, a world's rows hold only the poses that changed."""
    for (world,) in db.rows("SELECT DISTINCT world FROM world_reels ORDER BY world"):
        last: Mapping[str, object] = {}
        for at, frame in Recording(db.connection, world).frames():
            names = {**last, **frame}
            poses = {name: frame.get(name) for name in names if frame.get(name) != last.get(name)}
            last = frame
            if poses:
                time = to_datetime(at).isoformat(timespec="milliseconds").replace("+00:00", "Z")
                yield {"time": time, "world": world, "poses": poses}
