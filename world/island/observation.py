"""An observation, in the paper's format."""

import math
from functools import lru_cache
from typing import Any

from world.island.geometry import UNTURNED, UP, Box, Quaternion, Vector, add, matrix, scale
from world.island.scene import Scene
from world.island.state import Player, State
from world.protocol import player_id

EYE_HEIGHT = 2.0
_HEALTH = 100


def observe(scene: Scene, state: State, tick: int, name: str) -> dict[str, Any]:
    me = state.players[name]
    others = [
        {
            **_player(other),
            "name": other.name,
            "distance": round(math.dist(me.position, other.position), 2),
        }
        for other in state.players.values()
        if other is not me
    ]
    entities = [
        {
            "id": number,
            "name": slab.name,
            **_body(slab.position, slab.size, UNTURNED, terrain.color),
            "shape": "block",
            "anchored": True,
            "attributes": {"RenderRole": terrain.role},
        }
        for number, (terrain, slab) in enumerate(scene.slabs)
    ]
    entities += [
        {
            "id": thing.id,
            "name": thing.name,
            **_body(thing.position, kind.size, thing.rotation, kind.color),
            "shape": kind.shape,
            "anchored": False,
            "attributes": {
                "RenderRole": kind.role,
                "CarryKind": kind.role,
                "ItemColorName": kind.color_name,
                "IsPickupObject": True,
                "IsCarryable": True,
            },
        }
        for thing in state.things.values()
        for kind in [scene.kinds[thing.kind]]
    ]
    return {
        "tick": tick,
        "game_status": "active",
        "player": _player(me),
        "other_players": others,
        "world": {"entities": entities},
    }


def _player(player: Player) -> dict[str, Any]:
    view = {"viewOrigin": add(player.position, UP, EYE_HEIGHT), "viewForward": player.forward}
    attributes = {
        f"{name}{axis}": value
        for name, vector in view.items()
        for axis, value in zip("XYZ", _rounded(vector, 4), strict=True)
    }
    return {
        "id": player_id(player.name),
        "position": _rounded(player.position),
        "health": _HEALTH,
        "attributes": {**attributes, "lastActionResult": player.result},
    }


@lru_cache(maxsize=1024)  # Most are where they were.
def _body(
    position: Vector, size: Vector, rotation: Quaternion, color: tuple[int, int, int]
) -> dict[str, Any]:
    rows, half = matrix(rotation), scale(size, 0.5)
    corners = [position]
    for axis, extent in zip(zip(*rows, strict=True), half, strict=True):
        corners = [add(corner, axis, way) for corner in corners for way in (-extent, extent)]
    box = Box.around(position, size, rotation)
    return {
        "entity_type": "part",
        "position": _rounded(position),
        "size": list(size),
        "rotation": [_rounded(row, 4) for row in rows],
        "aabb": {"min": _rounded(box.low), "max": _rounded(box.high)},
        "obb": {
            "center": _rounded(position),
            "half_extents": list(half),
            "corners": [_rounded(corner) for corner in corners],
        },
        "color": _rounded(scale(color, 1 / 255), 4),
    }


def _rounded(vector: Vector, decimals: int = 2) -> list[float]:
    """Several times faster than `round(x, 2)`, and never gives -0.0."""
    (x, y, z), unit = vector, 10**decimals
    return [round(x * unit) / unit, round(y * unit) / unit, round(z * unit) / unit]
