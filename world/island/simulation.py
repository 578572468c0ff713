"""One island, tick by tick, from an input to the next rest."""

import itertools
import json
from collections.abc import Sequence

from world.island import walking
from world.island.actions import Actions, explained
from world.island.bullet import BulletClients, Solid
from world.island.geometry import UP, ZERO, add
from world.island.objects import BOTTOM, Objects
from world.island.scene import MESA, Scene
from world.island.state import Player, State, spawn_point, stood_on
from world.protocol import RESULT, Act, Event, Input, Join, Leave, Reel, Reset
from world.reels import Recorder
from world.ticks import RATE, nearest_ticks


class Simulation:
    def __init__(self, engine: BulletClients, scene: Scene, state: State) -> None:
        self.state = state
        self._ruler = engine.ruler
        self._scene = scene
        self._objects = Objects(engine, scene, state, self._tell)
        self._actions = Actions(engine.ruler, scene, state, self._objects)
        self._recorder = Recorder(state.epoch)
        self._terrain = [
            (slab.box, Solid(slab.name, "block", slab.size, slab.position))
            for _, slab in scene.solids
        ]
        self._mesas = scene.having(MESA)
        self._events: list[Event] = []

    def run(self, until: int, inputs: Sequence[Input]) -> tuple[list[Event], list[Reel]]:
        """Go on to the tick `until`, and take the inputs there. A rest is skipped."""
        state, reels = self.state, []
        resting = state.at_rest
        while state.tick < until and not resting:
            self._tick()
            resting = state.at_rest
            if resting or state.tick % RATE == 0:
                reels.append(self._recorder.cut())
        if inputs:
            state.tick = max(state.tick, until)
        for one in inputs:
            self._take(one)
        self._objects.note_velocities()
        events, self._events = self._events, []
        return events, reels

    def _tick(self) -> None:
        state = self.state
        state.tick += 1
        for player in state.players.values():
            self._move(player)
        self._objects.step()
        self._recorder.add(state.tick, state.frame())
        while state.queue and state.queue[0][0] <= state.tick:
            (_, name, action, data), state.queue = state.queue[0], state.queue[1:]
            self._act(name, action, json.loads(data))

    def _move(self, player: Player) -> None:
        state, box = self.state, walking.reach(player)
        terrain = [solid for bounds, solid in self._terrain if bounds.touches(box)]
        others = [self._objects.solid(thing) for thing in self._objects.loose_near(box)]
        others += [
            walking.capsule(other)
            for other in state.players.values()
            if other is not player and box.distance_to(other.position) < walking.STANDING_HEIGHT
        ]
        footing = player.footing
        walking.Walker(player, self._ruler, terrain, others).step(state.tick)
        if player.still:
            player.velocity = ZERO
        if player.footing not in (None, footing):
            feet = add(player.position, UP, 0.01 - walking.STANDING_HEIGHT)
            for mesa in self._mesas:
                if mesa.name == player.footing or mesa.box.lies_under(feet):
                    state.firsts.setdefault(stood_on(mesa.name), state.tick)
        if player.position[1] < BOTTOM:
            player.position = spawn_point(self._scene, player.seat)
            player.velocity, player.target, player.fell = ZERO, None, state.tick
            self._tell("fall", f"{player.name} fell, and is back at the start.", player.name)

    def _take(self, one: Input) -> None:
        state = self.state
        match one:
            case Act(player=name) if name not in state.players:
                self._tell(RESULT, "You are not on the island.", name)
            case Act() if delay := nearest_ticks(one.delay):
                waiting = state.tick + delay, one.player, one.type, json.dumps(one.data)
                state.queue = tuple(sorted((*state.queue, waiting), key=lambda act: act[0]))
            case Act():
                self._act(one.player, one.type, one.data)
            case Join(player=name) if name not in state.players:
                self._join(name)
            case Leave(player=name) if name in state.players:
                self._leave(state.players.pop(name))
            case Reset():
                self._objects.close()
                state.reset(self._scene)
                self._tell("reset", "The island is as it first was.", None)

    def _act(self, name: str, action: str, data: object) -> None:
        player = self.state.players[name]
        result = self._actions.perform(player, action, data)
        player.result = result or player.result
        self._tell(RESULT, explained(result) if result else f"{action} accepted", name)

    def _join(self, name: str) -> None:
        state = self.state
        taken = {player.seat for player in state.players.values()}
        seat = next(seat for seat in itertools.count() if seat not in taken)
        players = [*state.players.values(), Player(name, seat, spawn_point(self._scene, seat))]
        state.players = {one.name: one for one in sorted(players, key=lambda one: one.seat)}
        state.stirred = state.tick
        self._tell("join", f"{name} arrived.", name)

    def _leave(self, player: Player) -> None:
        state = self.state
        if player.holding is not None:
            self._objects.loosen(state.things[player.holding])
        state.queue = tuple(act for act in state.queue if act[1] != player.name)
        state.stirred = state.tick
        self._tell("leave", f"{player.name} left.", player.name)

    def _tell(self, kind: str, text: str, player: str | None) -> None:
        self._events.append(Event(self.state.time, kind, text, player))
