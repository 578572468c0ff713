"""What a fork asks of the world: when it is at rest, and whether the fork finds its scene."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import anyio

from actors.time import Instant
from habitat import config_file
from habitat.errors import BadInput
from habitat.settings.load import Config
from habitat.settings.table import is_reference
from habitat.store.db import Db
from society.features.embodiment.settings import NO_WORLD, WORLD
from society.features.embodiment.worlds import entry_points_of, explained, load_kind, maker_of


def check_scene(config: Config, home: Path, new: Path) -> None:
    if (scene := config.file[WORLD].scene) is None:
        return
    file = Path(scene).expanduser()
    leaves_home = Path(os.path.normpath(file)).parts[:1] == ("..",)
    if leaves_home and (new / file).resolve() != (home / file).resolve():
        raise BadInput(
            f"A copy in {new} would not find the scene {scene!r}, which lies outside {home}. "
            "Move it into the home, or give its whole path under [world]."
        )


@contextmanager
def at_rest(db: Db, home: Path, config: Config) -> Iterator[Callable[[int, Instant], bool]]:
    """Yield a test of whether all worlds were at rest after a transaction."""
    society = config.file.society
    if society.world == NO_WORLD:
        yield lambda _txn, _time: True
        return
    if is_reference(society.world) or entry_points_of(config):
        config = config_file.with_plugins(config, home)
    kind = load_kind(maker_of(config), config.file[WORLD], home, society.seed)
    worlds: dict[str, dict[str, str | None]] = {}
    known = 0

    def is_at_rest(txn: int, time: Instant) -> bool:
        nonlocal known
        for world, key, value, _ in db.execute(
            "SELECT world, key, value, max(txn) FROM world_parts"
            " WHERE txn > ? AND txn <= ? GROUP BY world, key",
            known,
            txn,
        ):
            if f"{world}/".startswith(f"{society.world}/"):
                worlds.setdefault(world, {})[key] = value
        known = txn
        snapshots = ({k: v for k, v in each.items() if v is not None} for each in worlds.values())
        with explained():
            return all(kind.open(time, snapshot).at_rest() for snapshot in snapshots)

    try:
        yield is_at_rest
    finally:
        anyio.run(kind.aclose)
