import math
import random
from importlib.resources import files

import pytest

from tests.world import players
from tests.world.players import Player
from tests.world.scenes import flat, mesa
from tests.world.stages import on_island
from world.errors import Refused
from world.island.tools import TOOLS
from world.protocol import Leave, Reset
from world.ticks import span

pytestmark = pytest.mark.anyio

NEAR = [3, 0.375, 0]
TWO_CUBES = flat(NEAR, (0, 0.375, -3))
MESA_WORLD = (files("world.island") / "mesa.toml").read_text()


async def test_each_failure_has_its_reason_and_changes_nothing():
    empty_handed = [
        ("Fly", {}, "InvalidAction"),
        ("MoveTo", {}, "InvalidAction"),
        ("MoveTo", {"position": [1, 2]}, "MoveToFailed:InvalidPosition"),
        ("MoveTo", {"position": [1e308, 0, 1e308]}, "MoveToFailed:InvalidPosition"),
        ("Pickup", {}, "PickupFailed:MissingPosition"),
        ("Pickup", {"position": [math.nan, 0, 0]}, "PickupFailed:InvalidPosition"),
        ("Pickup", {"position": [True, 0, "0"]}, "PickupFailed:InvalidPosition"),
        ("Pickup", {"position": [6.01, 2.55, 0]}, "PickupFailed:OutOfRange"),
        ("Pickup", {"position": [6, 2.55, 0]}, "PickupFailed:NoBlock"),
        ("Pickup", {"position": [3, 1.9, 0]}, "PickupFailed:NoBlock"),
        ("Place", {}, "PlaceFailed:EmptyHands"),
        ("Throw", {}, "ThrowFailed:EmptyHands"),
        ("Jump", {"direction": [1, 0, 0]}, "JumpFailed:UnexpectedDirection"),
        ("MoveTo", {"position": NEAR, "speed": 2}, "MoveToFailed:UnexpectedSpeed"),
        ("Pickup", {"position": NEAR, "name": "C2"}, "PickupFailed:UnexpectedName"),
    ]
    holding = [
        ("Pickup", {}, "PickupFailed:AlreadyHolding"),
        ("Place", {}, "PlaceFailed:MissingPosition"),
        ("Place", {"position": [10**400, 0, 0]}, "PlaceFailed:InvalidPosition"),
        ("Place", {"position": [7.01, 2.55, 0], "rotation": "x"}, "PlaceFailed:OutOfRange"),
        ("Place", {"position": NEAR, "rotation": {"yaw": "x"}}, "PlaceFailed:InvalidRotation"),
        ("Place", {"position": [3, 0.36, 0]}, "PlaceFailed:Occupied"),
        ("Place", {"position": NEAR, "rotation": {"pitch": 45}}, "PlaceFailed:Occupied"),
        ("Place", {"position": [0, 0.5, -3.5]}, "PlaceFailed:Occupied"),
        ("Place", {"position": [1.2, 2.5, 0]}, "PlaceFailed:Occupied"),
        ("Throw", {}, "ThrowFailed:MissingDirection"),
        ("Throw", {"direction": [0, 0.001, 0]}, "ThrowFailed:InvalidDirection"),
        ("Throw", {"direction": [0, math.inf, 0]}, "ThrowFailed:InvalidDirection"),
        ("Throw", {"direction": [0, 1, 0], "speed": "2"}, "ThrowFailed:InvalidSpeed"),
        ("Place", {"position": NEAR, "rotation": {"turn": 9}}, "PlaceFailed:InvalidRotation"),
        (
            "Place",
            {"position": NEAR, "rotation": {"y": 1, "yaw": 2}},
            "PlaceFailed:InvalidRotation",
        ),
    ]

    async def scenario(stage):
        player = await Player.arrive(stage)
        assert await player.do("Stop") == "Ready"
        for cases in (empty_handed, holding):
            before = player.things, player.position
            for action, data, result in cases:
                assert await player.do(action, **data) == result
            assert (player.things, player.position) == before
            await player.do("Pickup", position=NEAR)
        assert player.things["C1"] == [0, 6.05, 0]
        assert await player.do("Place", position=NEAR) == "PlaceSuccess"

    await on_island(scenario, scene=TWO_CUBES)


def test_a_tool_refuses_an_argument_that_its_action_has_no_use_for():
    act, sequence = TOOLS
    with pytest.raises(Refused, match="Jump takes nothing, so 'direction' has no use"):
        act.plan("Ada", {"action": "Jump", "direction": [1, 0, 0]})
    steps = [{"action": "Jump", "wait": 1, "position": None, "rotation": {}}]
    assert len(sequence.plan("Ada", {"steps": steps}).acts) == 1
    steps.append({"action": "Throw", "direction": [0, 1, 0], "delay": 1})
    with pytest.raises(Refused, match="Throw takes `direction` and `speed`, so 'delay'"):
        sequence.plan("Ada", {"steps": steps})


async def test_every_spelling_of_a_rotation_means_the_same():
    async def scenario(stage):
        player, found = await Player.arrive(stage), []
        spellings = {"yaw": 30, "pitch": 90}, {"y": 30, "x": 90}, [90, 30, 0], None, 30
        for rotation in spellings:
            await player.do("Pickup", position=NEAR)
            await player.do("Place", position=NEAR, rotation=rotation)
            await player.wait(1)
            found.append(
                [x for row in player.seen["world"]["entities"][1]["rotation"] for x in row]
            )
        return found

    *tilted, turned = await on_island(scenario, scene=TWO_CUBES)
    for rotation in tilted:
        assert rotation == pytest.approx([0.866, 0.5, 0, 0, 0, -1, -0.5, 0.866, 0], abs=0.002)
    assert turned == pytest.approx([0.866, 0, 0.5, 0, 1, 0, -0.5, 0, 0.866], abs=0.002)


async def test_an_avatar_walks_jumps_and_stops_as_the_papers_does():
    async def scenario(stage):
        player = await Player.arrive(stage)
        me = lambda: stage.world.state.players["Eko"]  # noqa: E731
        await player.do("Jump")
        await stage.wait(span(14) - 1)
        assert me().position[1] == pytest.approx(9.217, abs=0.001)
        await player.wait(1)
        await player.do("MoveTo", position=[-25, 99, 0])
        await stage.wait(span(28) - 1)
        assert me().position == pytest.approx((-8, 2.55, 0))
        await player.wait(2)
        assert player.position == [-13.95, 2.55, 0]  # It stops 1.05 from the wall.

    scene = flat(terrain=mesa("Wall", (-20, 2, 0), (10, 4, 10)))
    await on_island(scenario, scene=scene)


@pytest.mark.parametrize(("height", "y"), [(0.3, 2.85), (1, 3.55), (1.1, 2.55)])
async def test_an_avatar_steps_up_low_ledges(height, y):
    async def scenario(stage):
        player = await Player.arrive(stage)
        await player.go(10, 0)
        return player.position[1]

    scene = flat(terrain=mesa("Ledge", (10, height / 2, 0), (10, height, 10)))
    assert await on_island(scenario, scene=scene) == y


async def test_a_cube_stops_a_walk_and_bears_an_avatar_until_it_is_taken():
    async def scenario(stage):
        player = await Player.arrive(stage)
        assert not await player.go(10, 0)
        await player.hop(3.4, 0)
        assert player.position[1] == pytest.approx(3.3, abs=0.02)
        assert player.things["C1"] == [3, 0.37, 0]
        await player.do("Pickup", position=NEAR)
        await player.wait(1)
        assert player.position[1] == 2.55

    await on_island(scenario, scene=TWO_CUBES)


@pytest.mark.parametrize("meanwhile", [False, True])
async def test_a_stack_falls_when_its_base_is_taken(meanwhile):
    async def scenario(stage):
        player = await Player.arrive(stage)
        if meanwhile:  # The engine is then running, with the stack asleep in it.
            await player.do("Pickup", position=[0, 0.375, -3])
            await player.jump_throw(8, [-0.1, 1, 0])
            await player.wait(3)
        await player.do("Pickup", position=NEAR)
        await player.wait(2)
        return [player.things[name][1] for name in ("C2", "C3", "C4")]

    scene = flat(*((3, 0.375 + 0.75 * n, 0) for n in range(4)), (0, 0.375, -3))
    assert await on_island(scenario, scene=scene) == [0.37, 1.12, 1.87]


@pytest.mark.parametrize("detail", ["brief", "near"])
async def test_an_avatar_is_told_once_that_it_fell(detail):
    async def scenario(stage):
        player = await Player.arrive(stage)
        before = stage.clock.now()
        await player.do("MoveTo", position=[-100, 0, 0])
        await player.wait(6)
        return [stage.world.account("Eko", since, detail) for since in (before, stage.clock.now())]

    first, later = await on_island(scenario, scene=flat(NEAR))
    assert first.startswith("You fell a long way")
    assert "fell" not in later


async def test_what_falls_off_is_gone_until_a_reset_but_an_avatar_comes_back():
    async def scenario(stage):
        player = await Player.arrive(stage)
        await player.do("Pickup", position=NEAR)
        await player.do("MoveTo", position=[100, 0, 0])
        await player.wait(6)
        assert (player.position, player.things["C1"]) == ([0, 2.55, 0], [0, 6.05, 0])
        await player.go(28, 0)
        await player.do("Throw", direction=[1, 0, 0], speed=1e300)
        since = stage.clock.now()
        await player.wait(10)
        assert list(player.things) == ["C2"]
        assert "C1 is gone" in stage.world.account("Eko", since, "near")
        await stage.advance(Reset())
        await player.wait(2)
        assert (player.position, player.things["C1"]) == ([0, 2.55, 0], [3, 0.37, 0])
        assert "as it first was" in stage.world.account("Eko", since, "near")

    await on_island(scenario, scene=TWO_CUBES)


async def test_avatars_share_an_island():
    async def scenario(stage):
        one, other = await Player.arrive(stage, "Ada"), await Player.arrive(stage, "Bo")
        assert math.dist(one.position, other.position) == 3
        assert other.seen["other_players"][0]["name"] == "Ada"
        with pytest.raises(Refused, match="Instance is full"):
            await stage.join("Cy")
        await one.do("Pickup", position=NEAR)
        assert await other.do("Pickup", position=one.things["C1"]) == "PickupFailed:NoBlock"
        await other.do("Pickup", position=[0, 0.375, -3])
        assert await one.do("Place", position=[0, 0.375, 3]) == "PlaceSuccess"
        assert await other.do("Place", position=[0, 0.375, 3]) == "PlaceFailed:Occupied"
        assert not await one.go(-10, 0)
        await stage.advance(Leave("Bo"))
        await one.wait(3)
        assert one.things["C2"][1] == 0.37
        assert one.seen["other_players"] == []
        with pytest.raises(Refused, match="no longer"):
            await other.do("Jump")

    await on_island(scenario, scene=flat(NEAR, (0, 0.375, -3), top="max_players = 2"))


async def test_endless_shattering_stops_at_the_limit():
    async def scenario(stage):
        player = await Player.arrive(stage)
        for _ in range(3):
            await players.make_cubes(player, 0)
        return len(player.things)

    scene = MESA_WORLD.replace("max_objects = 200", "max_objects = 25")
    assert await on_island(scenario, scene=scene) == 25


@pytest.mark.parametrize("seed", range(2))
async def test_no_play_gets_an_avatar_into_the_terrain_or_keeps_the_island_from_rest(seed):
    async def scenario(stage):
        player, draw = await Player.arrive(stage), random.Random(seed)
        for _ in range(120):
            slab = draw.choice(stage.world.scene.having("Mesa"))
            goal = draw.choice([slab.position, *player.things.values()])
            near = [at + draw.uniform(-3, 3) for at in player.position]
            action = draw.choice(["MoveTo", "MoveTo", "Jump", "Jump", "Pickup", "Place", "Throw"])
            position = near if action == "Place" else goal
            await player.do(action, position=list(position), direction=[draw.random(), 1, -0.5])
            await player.wait(draw.random())
            x, y, z = stage.world.state.players["Eko"].position
            for _, slab in stage.world.scene.solids:
                assert min(slab.box.distance_to((x, y + up, z)) for up in (-1.5, 0, 1.5)) > 1.04
        await player.wait(30)
        return stage.world.at_rest()

    assert await on_island(scenario)
