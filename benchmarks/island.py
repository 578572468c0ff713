"""The island's figures. From the repository's root: `python -m benchmarks.island`."""

import os
import sqlite3
import time
from contextlib import closing

import anyio

from actors.time import DAY, SECOND
from tests.world import players
from tests.world.paper import THROWS, apex_of_throw
from tests.world.scenes import flat
from tests.world.stages import START, TRIAL, on_island
from world.island.goals import GOALS
from world.recording import LoneLog


async def timed(scenario, **options):
    """Its result, the seconds that passed in the world, and a line on the pace."""

    async def run(stage):
        return await scenario(stage), (stage.clock.now() - START) / SECOND

    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    result, seconds = await on_island(run, **options)
    wall, cpu = time.perf_counter() - wall, sum(os.times()[:4]) - cpu
    pace = f"{seconds / wall:.0f}× real time ({seconds / cpu:.0f}× by CPU)"
    return result, seconds, f"{seconds:,.0f} s in {wall:.2f} s, CPU {cpu:.2f} s: {pace}"


async def busy(stage):
    """Never a pause: it fetches a cube and throws it at the others, for five minutes."""
    player = await players.Player.arrive(stage)
    while stage.clock.now() - START < 300 * SECOND:
        for name in player.cubes:
            x, _, z = player.things[name]
            await player.travel(x, z, within=4)
            await player.do("Pickup", position=player.things[name])
            x, _, z = player.position
            await player.jump_throw(22, [15 - x, 8, -1.5 - z])


async def quiet(stage):
    await stage.join("Eko")
    await stage.wait(DAY)


async def collapse(stage):
    await stage.join("Eko")
    while not stage.world.at_rest():
        await stage.wait(SECOND)


async def main():
    for tick, _, paper in THROWS:
        apex = await on_island(lambda stage, tick=tick: apex_of_throw(stage, tick))
        print(f"throw at tick {tick or 0:2}: {apex:.2f}, paper {paper:.2f}, {apex - paper:+.2f}")
    for name, play in players.BY_GOAL.items():
        scores = []
        for script in (players.idle, play):

            async def trial(stage, name=name, script=script):
                player = await players.Player.arrive(stage)
                await script(player)
                await player.wait(10)
                return GOALS[name].score(stage.world.scene, stage.world.state, TRIAL)

            score, _, pace = await timed(trial)
            scores.append(score)
        print(f"{name}: idle {scores[0]}, scripted {scores[1]}; {pace}")
    with closing(sqlite3.connect(":memory:")) as file:
        _, seconds, pace = await timed(busy, log=LoneLog(file))
        (size,) = file.execute("SELECT sum(length(data)) FROM world_reels").fetchone()
    print(f"one busy avatar: {pace}; reels take {size / seconds / 1000:.1f} kB a second")
    print("a quiet day:", (await timed(quiet))[2])
    heap = [(10 + n % 5 * 0.8 + n / 900, 1 + n // 25, n // 5 % 5 * 0.8) for n in range(200)]
    print("200 cubes falling in a heap:", (await timed(collapse, scene=flat(*heap)))[2])


if __name__ == "__main__":
    anyio.run(main)
