"""The paper's four goals, scored from an island's state. Held and moving objects never count."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from actors.time import Duration
from world.errors import Refused
from world.island.scene import GROUND, MESA, Scene, Slab
from world.island.state import State, Thing, stood_on, threw_onto
from world.ticks import RATE, ticks_in

_CUBE = "cube"
_SPIRE = "Spire"
_TOLERANCE = 0.1
_TOWER = 5


@dataclass(frozen=True, slots=True)
class Goal:
    name: str
    request: str
    """What the player is told."""
    unit: str
    score: Callable[[Scene, State, Duration], float]
    """Higher is better, and failure is 0. The duration is the trial's."""
    is_race: bool = False
    """The first score is final."""


def columns(scene: Scene, state: State) -> list[list[Thing]]:
    """The longest chain of cubes above each one on the ground, longest first.

    No cube is in two. One that no player had a hand in, as in the first heap, is left out.
    """
    if _CUBE not in scene.kinds:
        raise Refused(f"This goal needs a scene with objects of the kind {_CUBE!r}.")
    side = scene.kinds[_CUBE].size[1]
    cubes = [thing for thing in _resting(state) if thing.kind == _CUBE]
    cubes.sort(key=lambda cube: -cube.position[1])
    grounds = [slab.box for slab in scene.having(GROUND)]

    def on_ground(cube: Thing) -> bool:
        return any(
            box.lies_under(cube.position)
            and abs(cube.position[1] - side / 2 - box.high[1]) <= _TOLERANCE
            for box in grounds
        )

    def bears(lower: Thing, upper: Thing) -> bool:
        (x, y, z), (upper_x, upper_y, upper_z) = lower.position, upper.position
        sideways = math.hypot(upper_x - x, upper_z - z)
        return abs(upper_y - y - side) <= _TOLERANCE and sideways <= side / 2

    found: list[list[Thing]] = []
    while True:
        chains: list[list[Thing]] = []  # From each cube upward, the highest cubes first.
        for cube in cubes:
            above = (chain for chain in chains if bears(cube, chain[0]))
            chains.append([cube, *max(above, key=len, default=[])])
        built = [c for c in chains if on_ground(c[0]) and any(cube.handler for cube in c)]
        if not built:
            return found
        found.append(max(built, key=len))
        used = {cube.name for cube in found[-1]}
        cubes = [cube for cube in cubes if cube.name not in used]


def _many_towers(scene: Scene, state: State, trial: Duration) -> float:
    return sum(len(column) >= _TOWER for column in columns(scene, state))


def _tallest_tower(scene: Scene, state: State, trial: Duration) -> float:
    return max(map(len, columns(scene, state)), default=0)


def _objects_on_spire(scene: Scene, state: State, trial: Duration) -> float:
    spire = _spire(scene).box
    aloft = [thing.box(scene) for thing in _resting(state) if thing.position[1] > spire.high[1]]
    borne = [spire]
    for support in borne:  # It grows as we go.
        borne += [box for box in aloft if box.touches(support, _TOLERANCE) and box not in borne]
    return len(borne) - 1


def _throw_on_spire(scene: Scene, state: State, trial: Duration) -> float:
    landed = state.firsts.get(threw_onto(_spire(scene).name, _CUBE))
    climbs = (state.firsts.get(stood_on(mesa.name)) for mesa in scene.having(MESA))
    if landed is None or any(climb is not None and climb < landed for climb in climbs):
        return 0
    return round(max(ticks_in(trial) - (landed - state.began), 0) / RATE, 1)


def _resting(state: State) -> list[Thing]:
    return [thing for thing in state.things.values() if thing.still]


def _spire(scene: Scene) -> Slab:
    for slab in scene.having(MESA):
        if slab.name == _SPIRE:
            return slab
    raise Refused(f"This goal needs a scene with a mesa named {_SPIRE!r}.")


GOALS = {
    goal.name: goal
    for goal in (
        Goal(
            "many-5-towers",
            "Stack blocks into towers of five on the ground. The more towers, the better.",
            "towers",
            _many_towers,
        ),
        Goal(
            "objects-on-spire",
            "Bring objects to the top of the Spire. The more that rest there, the better.",
            "objects",
            _objects_on_spire,
        ),
        Goal(
            "tallest-tower",
            "Stack one column of blocks that stands on the ground. The more blocks, the better.",
            "cubes",
            _tallest_tower,
        ),
        Goal(
            "throw-on-spire",
            "Throw a block so that it comes to rest on top of the Spire, without ever climbing "
            "onto a platform. The sooner, the better.",
            "seconds left",
            _throw_on_spire,
            is_race=True,
        ),
    )
}
