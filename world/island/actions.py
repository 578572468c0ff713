"""The six actions. Each checks in the paper's order, and one that fails changes nothing."""

import math
import re
from collections.abc import Iterator
from typing import Any

from world.island import walking
from world.island.arguments import TAKES, unexpected
from world.island.bullet import Client, Solid
from world.island.geometry import UP, Box, Quaternion, Vector, add, from_degrees, with_length
from world.island.objects import Objects
from world.island.scene import Scene
from world.island.state import Player, State, Thing
from world.ticks import RATE

_LARGEST_NUMBER = 1e9
_WALK_TICKS = 8 * RATE
_JUMP_PATIENCE = 12
_PICKUP_RANGE = 6.0
_PICKUP_RADIUS = 1.5
_WHOLE_AFTER_PICKUP = 15
_WHOLE_AFTER_THROW = 11
_PLACE_RANGE = 7.0
_PLACE_TOLERANCE = 0.01
_TOP_SPEED = 10.0
_INVALID = "InvalidAction"


class _Failed(Exception):
    """Carries the reason."""


def explained(result: str) -> str:
    """Return a result as a tool gives it. The HTTP protocol has only the code."""
    reach = {"PickupFailed:OutOfRange": _PICKUP_RANGE, "PlaceFailed:OutOfRange": _PLACE_RANGE}
    return (
        f"{result} (you reach {reach[result]:g} from your position)" if result in reach else result
    )


class Actions:
    def __init__(self, ruler: Client, scene: Scene, state: State, objects: Objects) -> None:
        self._ruler = ruler
        self._scene = scene
        self._state = state
        self._objects = objects

    def perform(self, player: Player, action: str, data: object) -> str | None:
        """Returns the result, or None for the actions that have none."""
        given = data if isinstance(data, dict) else {}
        try:
            if action in TAKES and not TAKES[action] and data and not given:
                raise _Failed("UnexpectedData")
            if (key := unexpected(action, given)) is not None:
                raise _Failed(f"Unexpected{re.sub(r'[^A-Za-z0-9]', '', key.title())[:20]}")
            match action:
                case "MoveTo" if given.get("position") is not None:
                    player.target = _vector(given, "position")
                    player.walk_ends = self._state.tick + _WALK_TICKS
                case "Jump":
                    player.jump_by = self._state.tick + _JUMP_PATIENCE
                case "Stop":
                    player.target = None
                case "Pickup":
                    self._pick_up(player, given)
                case "Place":
                    self._place(player, given)
                case "Throw":
                    self._throw(player, given)
                case _:
                    return _INVALID
        except _Failed as reason:
            return f"{action}Failed:{reason}"
        self._state.stirred = self._state.tick
        return f"{action}Success" if action in ("Pickup", "Place", "Throw") else None

    def _pick_up(self, player: Player, data: dict[str, Any]) -> None:
        if player.holding is not None:
            raise _Failed("AlreadyHolding")
        point = _point_in_range(player, data, _PICKUP_RANGE)
        free = (thing for thing in self._state.things.values() if thing.phase != "held")
        thing = min(free, key=lambda one: math.dist(one.position, point), default=None)
        if thing is None or math.dist(thing.position, point) > _PICKUP_RADIUS:
            raise _Failed("NoBlock")
        self._objects.lift(thing)
        thing.handler, thing.thrown = player.name, False
        thing.whole_until = self._state.tick + _WHOLE_AFTER_PICKUP
        player.holding = thing.name

    def _place(self, player: Player, data: dict[str, Any]) -> None:
        thing = self._held(player)
        point = _point_in_range(player, data, _PLACE_RANGE)
        rotation = thing.rotation if data.get("rotation") is None else _rotation(data["rotation"])
        placed = self._objects.solid(thing)._replace(position=point, rotation=rotation)
        for other in self._occupants(Box.around(point, placed.size, rotation)):
            if any(gap < -_PLACE_TOLERANCE for gap, _ in self._ruler.gaps(placed, other, 0.0)):
                raise _Failed("Occupied")
        thing.phase, thing.phase_began = "gliding", self._state.tick
        thing.glide = thing.position, thing.rotation, point, rotation
        player.holding = None

    def _throw(self, player: Player, data: dict[str, Any]) -> None:
        thing = self._held(player)
        direction = _vector(data, "direction")
        if math.hypot(*direction) <= 0.001:
            raise _Failed("InvalidDirection")
        direction, speed = with_length(direction, 1), data.get("speed")
        if speed is None:
            speed = _TOP_SPEED
        elif isinstance(speed, bool) or not isinstance(speed, int | float) or speed != speed:
            raise _Failed("InvalidSpeed")
        thing.position = add(add(player.position, UP, 2.5), direction, 1.75)
        thing.velocity = add((0.0, 6.0, 0.0), direction, min(max(speed, 0), _TOP_SPEED))
        thing.velocity = add(thing.velocity, player.velocity, 0.35)
        thing.spin = 0.0, 8.0, 0.0
        thing.phase, thing.phase_began, thing.thrown = "flying", self._state.tick, True
        thing.whole_until = max(thing.whole_until, self._state.tick + _WHOLE_AFTER_THROW)
        player.holding = None

    def _held(self, player: Player) -> Thing:
        if player.holding is None:
            raise _Failed("EmptyHands")
        return self._state.things[player.holding]

    def _occupants(self, box: Box) -> Iterator[Solid]:
        for terrain, slab in self._scene.solids:
            if terrain.visible and slab.box.touches(box):
                yield Solid(slab.name, "block", slab.size, slab.position)
        yield from map(self._objects.solid, self._objects.loose_near(box))
        yield from map(walking.capsule, self._state.players.values())
        for thing in self._state.things.values():
            if thing.glide is not None:
                _, _, position, rotation = thing.glide
                yield self._objects.solid(thing)._replace(position=position, rotation=rotation)


def _is_number(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return abs(value) <= _LARGEST_NUMBER  # Which NaN is not.


def _vector(data: dict[str, Any], key: str) -> Vector:
    value = data.get(key)
    if value is None:
        raise _Failed(f"Missing{key.title()}")
    if not isinstance(value, list | tuple) or len(value) != 3 or not all(map(_is_number, value)):
        raise _Failed(f"Invalid{key.title()}")
    return float(value[0]), float(value[1]), float(value[2])


def _point_in_range(player: Player, data: dict[str, Any], limit: float) -> Vector:
    point = _vector(data, "position")
    if math.dist(point, player.position) > limit + 1e-9:
        raise _Failed("OutOfRange")
    return point


def _rotation(value: Any) -> Quaternion:
    angles: list[Any]
    if isinstance(value, dict):
        names = ("yaw", "y"), ("pitch", "x"), ("roll", "z")
        used = [name if name in value else axis for name, axis in names]
        if value.keys() - used:
            raise _Failed("InvalidRotation")
        angles = [value.get(key, 0) for key in used]
    elif isinstance(value, list) and len(value) == 3:
        angles = [value[1], value[0], value[2]]
    else:
        angles = [value]
    if not all(map(_is_number, angles)):
        raise _Failed("InvalidRotation")
    return from_degrees(*angles)
