"""The paper's seven throws: the tick of the jump, the delay that it gives, and the cube's apex."""

from tests.world.players import Player
from world.island.tools import TOOLS
from world.ticks import span

THROWS = [
    (None, None, 19.55),
    (8, 0.10, 43.95),
    (13, 0.18, 32.28),
    (14, 0.20, 30.19),
    (16, 0.22, 26.25),
    (17, 0.25, 24.39),
    (22, 0.35, 16.27),
]


async def apex_of_throw(stage, tick):
    """Through the `sequence` tool, as an agent would."""
    player = await Player.arrive(stage)
    await player.fetch("Block_7")
    await player.go(0, 0)
    steps = [] if tick is None else [{"action": "Jump", "wait": tick / 60}]
    steps.append({"action": "Throw", "direction": [0, 1, 0], "speed": 10})
    await stage.perform("Eko", TOOLS[1].plan("Eko", {"steps": steps}))
    heights = [0]
    while heights[-1] == max(heights):
        await stage.wait(span(1))
        heights.append(stage.world.state.things["Block_7"].position[1])
    return max(heights)
