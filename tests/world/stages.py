"""A real island on a virtual clock."""

import sqlite3
from contextlib import aclosing, closing

from actors.real_clock import RealClock
from actors.time import HOUR, SECOND
from actors.virtual_clock import VirtualClock
from world import registry
from world.protocol import WorldSetting
from world.recording import LoneLog
from world.stage import Stage

START = 1_774_598_400 * SECOND
TRIAL = HOUR


def islands(scene=None):
    options = {} if scene is None else {"scene": "scene.toml"}
    return registry.load("island", WorldSetting(options, lambda _: scene, RealClock()))


async def on_island(scenario, *, scene=None, log=None, start=START):
    """Return what `scenario(stage)` does."""
    clock, results, errors = VirtualClock(start), [], []

    async def play():
        try:
            results.append(await scenario(Stage(kind, clock, log or LoneLog())))
        except Exception as error:
            errors.append(error)

    async with aclosing(islands(scene)) as kind:
        clock.at(start, "player", play)
        await clock.run(until=start)
    if errors:
        raise errors[0]
    return results[0]


async def recorded(scenario, **options):
    """Every row of the recording."""
    with closing(sqlite3.connect(":memory:")) as file:
        await on_island(scenario, log=LoneLog(file), **options)
        return list(file.iterdump())
