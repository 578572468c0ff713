"""How objects move: held, gliding, flying, or loose in the engine; and how they shatter."""

import math
from collections.abc import Callable, Iterator

from world.island.bullet import GRAVITY, SUBSTEPS, BulletClients, Dynamics, Solid
from world.island.geometry import UP, ZERO, Box, Vector, add, blend, compose, from_degrees
from world.island.scene import MESA, Scene, Shatter
from world.island.state import STILL_AFTER, State, Thing, threw_onto
from world.ticks import RATE

BOTTOM = -200.0
HELD_ABOVE = 3.5
_GLIDE_TICKS = 18
_FLIGHT_TICKS = 11
_WHOLE_AFTER_GLIDE = 9
_WHOLE_AFTER_SHATTER = 21
_SHATTER_SPEED = 6.0
_ENERGY_PER_PIECE = 3000.0
_MOST_PIECES = 8
_STILL_WITHIN = 0.002
_RESTLESS_TICKS = 120 * RATE
_LOSSES_KEPT = 20

Tell = Callable[[str, str, str | None], None]
"""Records an event: its kind, its text and who caused it."""


class Objects:
    def __init__(self, engine: BulletClients, scene: Scene, state: State, tell: Tell) -> None:
        self._engine = engine
        self._scene = scene
        self._state = state
        self._tell = tell
        self._dynamics: Dynamics | None = None
        self._radii = {kind.kind: math.hypot(*kind.size) / 2 for kind in scene.objects}

    def solid(self, thing: Thing) -> Solid:
        kind = self._scene.kinds[thing.kind]
        return Solid(thing.name, kind.shape, kind.size, thing.position, thing.rotation)

    def loose_near(self, box: Box) -> Iterator[Thing]:
        (west, bottom, south), (east, top, north) = box
        for thing in self._state.things.values():
            (x, y, z), radius = thing.position, self._radii[thing.kind]
            if (
                west - radius <= x <= east + radius
                and south - radius <= z <= north + radius
                and bottom - radius <= y <= top + radius
                and thing.phase == "loose"
            ):
                yield thing

    def lift(self, thing: Thing) -> None:
        """Take it out of the physics, so that what it bore falls."""
        was_loose, box = thing.phase == "loose", thing.box(self._scene)
        thing.phase, thing.glide, thing.touching = "held", None, ()
        thing.velocity = thing.spin = ZERO
        self._stir(thing)
        if not was_loose:
            return
        if self._dynamics is not None:
            self._dynamics.remove(thing)
        for other in self.loose_near(Box(box.low, add(box.high, UP, 0.1))):
            if other.box(self._scene).touches(box, 0.05):
                self._stir(other)
                if self._dynamics is not None:
                    self._dynamics.wake(other)

    def loosen(self, thing: Thing) -> None:
        thing.phase, thing.glide = "loose", None
        self._stir(thing)
        if self._dynamics is not None:
            self._dynamics.add(thing)

    def step(self) -> None:
        state = self._state
        things = list(state.things.values())
        if self._dynamics is None and any(t.phase == "loose" and not t.still for t in things):
            self._dynamics = Dynamics(self._engine.borrow(), self._scene)
            for thing in things:
                if thing.phase == "loose":
                    self._dynamics.add(thing)
        if self._dynamics is not None:
            self._step_loose(self._dynamics)
        for thing in things:
            if thing.still:
                continue
            if thing.phase == "gliding":
                self._glide(thing)
            elif thing.phase == "flying":
                self._fly(thing)
            elif thing.phase == "loose":
                self._settle(thing)
        for player in state.players.values():
            if player.holding is not None:
                state.things[player.holding].position = add(player.position, UP, HELD_ABOVE)
        # What comes after a rest must depend on the poses alone, as it would after a restart.
        if self._dynamics is not None and state.things_still:
            self.close()

    def note_velocities(self) -> None:
        for thing in self._state.things.values():
            if self._dynamics is not None and thing.phase == "loose" and not thing.still:
                thing.velocity, thing.spin = self._dynamics.motion(thing)

    def close(self) -> None:
        if self._dynamics is not None:
            self._engine.give_back(self._dynamics.client)
            self._dynamics = None

    def _stir(self, thing: Thing) -> None:
        thing.still, thing.moved = False, self._state.tick
        thing.anchor = thing.position + thing.rotation

    def _step_loose(self, dynamics: Dynamics) -> None:
        state = self._state
        brittle = [
            (thing, shatter, math.hypot(*dynamics.motion(thing)[0]))
            for thing in state.things.values()
            if not thing.still
            and thing.phase == "loose"
            and (shatter := self._scene.kinds[thing.kind].shatters)
        ]
        for name, position, rotation in dynamics.step():
            thing = state.things[name]
            thing.position, thing.rotation = position, rotation
            if not thing.anchor or math.dist(position + rotation, thing.anchor) > _STILL_WITHIN:
                self._stir(thing)
        for thing, shatter, speed in brittle:
            before, thing.touching = thing.touching, dynamics.touching(thing)
            if state.tick >= thing.whole_until and set(thing.touching) - set(before):
                self._shatter(thing, shatter, speed)

    def _settle(self, thing: Thing) -> None:
        state = self._state
        if thing.position[1] < BOTTOM:
            self.lift(thing)
            del state.things[thing.name]
            state.lost = (*state.lost, (state.tick, thing.name))[-_LOSSES_KEPT:]
            self._tell("lost", f"{thing.name} fell out of the world.", thing.handler)
        elif (
            state.tick - thing.moved >= STILL_AFTER or state.tick - state.stirred > _RESTLESS_TICKS
        ):
            thing.still, thing.velocity, thing.spin = True, ZERO, ZERO
            for mesa in self._scene.having(MESA):
                if thing.thrown and mesa.box.lies_under(thing.position):
                    state.firsts.setdefault(threw_onto(mesa.name, thing.kind), thing.moved)

    def _glide(self, thing: Thing) -> None:
        assert thing.glide is not None
        start, start_rotation, end, end_rotation = thing.glide
        elapsed = self._state.tick - thing.phase_began
        if elapsed < _GLIDE_TICKS:
            share = 1 - (1 - elapsed / _GLIDE_TICKS) ** 2
            thing.position = add(start, add(end, start, -1), share)
            thing.rotation = blend(start_rotation, end_rotation, share)
            self._stir(thing)
        else:
            thing.position, thing.rotation = end, end_rotation
            thing.whole_until = self._state.tick + _WHOLE_AFTER_GLIDE
            self.loosen(thing)

    def _fly(self, thing: Thing) -> None:
        """Just after a throw it touches nothing, and falls as it would in the engine."""
        for _ in range(SUBSTEPS):
            thing.velocity = add(thing.velocity, UP, -GRAVITY / RATE / SUBSTEPS)
            thing.position = add(thing.position, thing.velocity, 1 / RATE / SUBSTEPS)
        thing.rotation = compose(from_degrees(math.degrees(thing.spin[1] / RATE)), thing.rotation)
        self._stir(thing)
        if self._state.tick - thing.phase_began >= _FLIGHT_TICKS:
            self.loosen(thing)

    def _shatter(self, thing: Thing, shatter: Shatter, speed: float) -> None:
        state, scene = self._state, self._scene
        wanted = min(_MOST_PIECES, int(shatter.mass * speed**2 / 2 / _ENERGY_PER_PIECE))
        if speed < _SHATTER_SPEED or wanted == 0:
            return
        thing.whole_until = state.tick + _WHOLE_AFTER_SHATTER
        count = min(wanted, scene.max_objects - len(state.things))
        for index in range(count):
            i = index + 1
            outward = math.cos(math.tau * i / count), 0.0, math.sin(math.tau * i / count)
            above = add(thing.position, UP, 0.9 + 0.15 * (index % 2))
            piece = self._new_piece(shatter, add(above, outward, 1.1 + 0.35 * (index % 3)))
            piece.velocity = add((0.0, 4.5 + 0.25 * i, 0.0), outward, 2.5 + 0.2 * i)
            piece.spin = 0.0, 6.0 + i, 0.0
            self.loosen(piece)
        if count:
            self._tell(
                "shatter", f"{thing.name} hit at {speed:.1f} and shed {count}.", thing.handler
            )
        if count < wanted:
            text = f"The island holds its limit of {scene.max_objects} objects."
            self._tell("limit", text, thing.handler)

    def _new_piece(self, shatter: Shatter, position: Vector) -> Thing:
        state, scene = self._state, self._scene
        while True:
            state.pieces += 1
            name = f"{shatter.name}_{len(scene.kinds[shatter.into].parts) + state.pieces}"
            if name not in scene.names and name not in state.things:
                break
        number = len(scene.names) + state.pieces - 1
        state.things[name] = Thing(number, name, shatter.into, position, made=state.tick)
        return state.things[name]
