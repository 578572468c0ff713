"""The island against the figures and feats that the paper reports."""

import pytest

from tests.world import players
from tests.world.paper import THROWS, apex_of_throw
from tests.world.players import Player
from tests.world.stages import TRIAL, on_island
from world.island.goals import GOALS, columns

pytestmark = pytest.mark.anyio


def score(stage, goal):
    return GOALS[goal].score(stage.world.scene, stage.world.state, TRIAL)


@pytest.mark.parametrize(("tick", "delay", "apex"), THROWS)
async def test_a_throw_peaks_where_the_papers_does(tick, delay, apex):
    assert await on_island(lambda stage: apex_of_throw(stage, tick)) == pytest.approx(
        apex, abs=0.15
    )


@pytest.mark.parametrize(("route", "top"), [(players.UP_TO_PEAK, 11), (players.UP_TO_SUMMIT, 10)])
async def test_both_climbs(route, top):
    async def scenario(stage):
        player = await Player.arrive(stage)
        await player.climb(route)
        return player.position[1]

    assert await on_island(scenario) == top + 2.55


@pytest.mark.parametrize(("cubes", "reached"), [(2, True), (1, False)])
async def test_the_spire_takes_the_rock_and_two_cubes(cubes, reached):
    async def scenario(stage):
        player = await Player.arrive(stage)
        loads = [("Rock_1", 11.05), ("Block_7", 12.475), ("Block_9", 13.225)]
        for name, height in loads[: cubes + 1]:
            await player.travel(0, 0)
            await player.fetch(name)
            await player.travel(0, 0)
            await player.climb(players.UP_TO_SUMMIT)
            await player.put(-26, height, -31.5)
        await player.hop(-26, -31.5)
        assert player.position[1] == pytest.approx(12.1 + 0.75 * cubes + 2.55, abs=0.1)
        await player.hop(-30, -33)
        await player.wait(1)
        return player.position[1] == 22.55

    assert await on_island(scenario) == reached


async def test_a_tower_of_twenty_stands_for_ten_minutes():
    async def scenario(stage):
        player = await Player.arrive(stage)
        await players.tallest_tower(player, 20)
        await player.wait(10)
        tower = columns(stage.world.scene, stage.world.state)[0]
        for _ in range(10):  # Each time, the engine is rebuilt and the whole tower is woken.
            await player.wait(60)
            x, y, z = player.things[tower[-1].name]
            await player.do("Jump")
            await player.wait(0.22)
            assert await player.do("Pickup", position=[x, y - 0.3, z]) == "PickupSuccess"
            await player.wait(2)
            await player.put(x, y + 0.01, z)
        await player.wait(10)
        return score(stage, "tallest-tower")

    assert await on_island(scenario) == 20


@pytest.mark.parametrize(
    ("goal", "least"), [("many-5-towers", 4), ("objects-on-spire", 5), ("throw-on-spire", 3570)]
)
async def test_a_scripted_player_scores(goal, least):
    async def scenario(stage):
        await players.BY_GOAL[goal](await Player.arrive(stage))
        return score(stage, goal)

    assert await on_island(scenario) >= least


async def test_an_idle_player_scores_nothing():
    async def scenario(stage):
        await players.idle(await Player.arrive(stage))
        return [score(stage, goal) for goal in GOALS]

    assert await on_island(scenario) == [0, 0, 0, 0]


async def test_a_throw_onto_the_spire_is_void_after_a_climb():
    async def scenario(stage):
        player = await Player.arrive(stage)
        await player.climb([(8, 18)])
        await player.travel(0, 0)
        await players.throw_on_spire(player)
        return score(stage, "objects-on-spire"), score(stage, "throw-on-spire")

    assert await on_island(scenario) == (1, 0)


async def test_five_stacked_cubes_rest_at_the_papers_heights():
    async def scenario(stage):
        player, used = await Player.arrive(stage), set()
        await players.build(player, 0, -14, 5, used)
        return sorted(player.things[name][1] for name in used)

    assert await on_island(scenario) == [0.37, 1.12, 1.87, 2.62, 3.37]


async def test_a_level_throw_of_the_rock_sheds_five_cubes_and_a_placing_none():
    async def scenario(stage):
        player = await Player.arrive(stage)
        await player.fetch("Rock_1")
        await player.travel(-10, 5)
        await player.put(-10, 1.1, 0)
        assert len(player.cubes) == 12
        await player.fetch("Rock_1")
        await player.do("Throw", direction=[1, 0, 0])
        await player.wait(1.9)
        return list(player.cubes)[12:]

    assert await on_island(scenario) == [f"ImpactBlock_{n}" for n in range(13, 18)]


async def test_the_ring_holds_an_avatar_until_it_jumps():
    async def scenario(stage):
        player = await Player.arrive(stage)
        await player.travel(20, -42)
        await player.fetch("Ring_1")
        x, _, z = player.position
        await player.put(x, 0.28, z)
        assert not await player.go(x - 10, z)
        assert player.away(x, z) < 0.5
        await player.hop(x - 10, z)
        return player.away(x, z), player.things["Ring_1"] == [x, 0.28, z]

    distance, ring_unmoved = await on_island(scenario)
    assert distance > 5
    assert ring_unmoved
