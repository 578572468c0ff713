"""How an avatar moves: a capsule that is swept through the scene, and pushes nothing."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from world.island.bullet import Client, Solid
from world.island.geometry import UP, ZERO, Box, Vector, add, dot, level, scale, with_length
from world.island.state import Player
from world.ticks import RATE

SIZE: Vector = (2.0, 5.0, 2.0)
_SKIN = 0.05
STANDING_HEIGHT = SIZE[1] / 2 + _SKIN
_SPEED = 16.0
_ARRIVED_WITHIN = 0.5
_TURN_RATE = 10.0
_AIR_ACCELERATION = 220.0
_JUMP_SPEED = 50.0
_GRAVITY = 200.0
_STEP_UP = 1.0
_SNAP_DOWN = 0.2
_WALKABLE = math.cos(math.radians(45))
_TOUCHING = 1e-3


class Collision(NamedTuple):
    solid: Solid
    normal: Vector


def capsule(player: Player) -> Solid:
    return Solid(player.name, "capsule", SIZE, player.position)


def reach(player: Player) -> Box:
    """All that it could touch in one tick."""
    rise = max(abs(player.velocity[1]) + _GRAVITY / RATE, _JUMP_SPEED) / RATE + _STEP_UP
    (x, y, z), wide, tall = player.position, SIZE[0] / 2 + 0.5, STANDING_HEIGHT + rise
    return Box((x - wide, y - tall, z - wide), (x + wide, y + tall, z + wide))


class Walker:
    """One tick of one avatar."""

    def __init__(
        self, player: Player, ruler: Client, terrain: Sequence[Solid], others: Sequence[Solid]
    ) -> None:
        self._player = player
        self._ruler = ruler
        self._terrain = terrain
        # Whatever has fallen or spawned into the avatar lets it walk out.
        self._solids = [*terrain, *(one for one in others if not self._overlaps(one))]

    def step(self, tick: int) -> None:
        player = self._player
        rising = player.velocity[1] - _GRAVITY / RATE
        if player.jump_by is not None and player.footing is not None:
            player.jump_by, player.footing, rising = None, None, _JUMP_SPEED
        elif player.jump_by is not None and tick >= player.jump_by:
            player.jump_by = None
        start = player.position
        self._walk(scale(self._wanted_velocity(tick), 1 / RATE))
        across = scale(add(player.position, start, -1), RATE)
        if (player.footing is not None and self._snap_down()) or not self._fly(rising / RATE):
            rising = 0.0
        player.velocity = across[0], rising, across[2]

    def _wanted_velocity(self, tick: int) -> Vector:
        player = self._player
        ahead = level(add(player.target or player.position, player.position, -1))
        if math.hypot(*ahead) <= _ARRIVED_WITHIN or tick > player.walk_ends:
            player.target = None
            return ZERO
        turn = math.remainder(math.atan2(ahead[0], ahead[2]) - player.heading, math.tau)
        turn = min(max(turn, -_TURN_RATE / RATE), _TURN_RATE / RATE)
        player.heading = math.remainder(player.heading + turn, math.tau)
        wanted = with_length(ahead, _SPEED)
        if player.footing is not None:
            return wanted
        change = add(wanted, level(player.velocity), -1)
        change = with_length(change, min(math.hypot(*change), _AIR_ACCELERATION / RATE))
        return add(level(player.velocity), change)

    def _walk(self, move: Vector) -> None:
        for _ in range(4):
            move, contact = self._sweep(move)
            if contact is None:
                return
            if contact.normal[1] >= _WALKABLE:
                move = _along(move, contact.normal)
            elif not self._step_up(contact.solid):
                move = _along(level(move), with_length(level(contact.normal), 1))

    def _step_up(self, solid: Solid) -> bool:
        player = self._player
        ledge = solid.position[1] + solid.size[1] / 2 - (player.position[1] - STANDING_HEIGHT)
        if (
            player.footing is None
            or solid not in self._terrain
            or not 0.01 < ledge < _STEP_UP + 0.01
        ):
            return False
        return self._sweep(scale(UP, ledge))[1] is None

    def _snap_down(self) -> bool:
        player, start = self._player, self._player.position
        _, contact = self._sweep(scale(UP, -_SNAP_DOWN))
        if contact is not None and contact.normal[1] >= _WALKABLE:
            player.footing = contact.solid.name
            return True
        player.position = start
        return False

    def _fly(self, rise: float) -> bool:
        """Returns whether it is still free to go on."""
        player, move, start = self._player, scale(UP, rise), self._player.position
        player.footing = None
        for _ in range(4):
            move, contact = self._sweep(move)
            if contact is None:
                break
            if abs(contact.normal[1]) >= _WALKABLE:
                player.footing = contact.solid.name if contact.normal[1] > 0 else None
                return False
            move = _along(move, contact.normal)
            last = contact.solid
        # Wedged between steep sides, it could otherwise neither fall nor jump.
        if rise < -0.01 and start[1] - player.position[1] < _TOUCHING:
            player.footing = last.name
            return False
        return True

    def _sweep(self, move: Vector) -> tuple[Vector, Collision | None]:
        """Go as far as is free, and return the rest of the move with what stopped it.

        A convex solid lies wholly behind the plane at its nearest point, so going up to the
        first such plane is always safe. Repeating that closes in on the contact.
        """
        player, contact = self._player, None
        for _ in range(12):
            if (length := math.hypot(*move)) < 1e-6:
                return ZERO, None
            share, contact, gap, me = 1.0, None, 0.0, capsule(player)
            for solid in self._solids:
                for distance, normal in self._ruler.gaps(me, solid, length + _SKIN):
                    closing = -dot(move, normal)
                    room = distance - _SKIN if distance > _SKIN + 1e-9 else 0.0
                    if closing > 1e-4 * length and room < share * closing:
                        share, contact, gap = room / closing, Collision(solid, normal), room
            player.position = add(player.position, move, share)
            move = scale(move, 1 - share)
            if contact is None or gap < _TOUCHING:
                break
        return move, contact

    def _overlaps(self, solid: Solid) -> bool:
        gaps = self._ruler.gaps(capsule(self._player), solid, 0.0)
        return any(distance < -_SKIN for distance, _ in gaps)


def _along(move: Vector, normal: Vector) -> Vector:
    return add(move, normal, -dot(move, normal))
