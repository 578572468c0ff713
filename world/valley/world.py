"""The valley as a World."""

import itertools
import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from actors.time import SECOND, Instant
from world.errors import Refused
from world.protocol import (
    CHAT,
    REFUSED,
    Act,
    Detail,
    Input,
    Join,
    Leave,
    Outcome,
    Reset,
    Say,
    Snapshot,
    WorldSetting,
    WorldTool,
)
from world.valley import acts, books, tools, views
from world.valley.account import account
from world.valley.land import Land
from world.valley.orders import Visit
from world.valley.scene import DEFAULT, Scene, parse, resource
from world.valley.state import State

_INTRODUCTION = (
    "You keep creatures in a valley. They harvest, you collect, and that is how you earn money.\n"
    "Each act there has a fee. Creatures need feeding, others share the land, and the valley goes "
    "on while you sleep."
)
_FOR_PROGRAMS = """
## For programs

`GET /observe` gives the valley as JSON. `POST /input` takes one act, such as
`{"type": "travel", "data": {"room": "Orchard"}}`, and answers with the same JSON.
Its `refusal` says why your last act failed, if it did.
"""


class Terms(NamedTuple):
    """What a valley runs on, as its snapshots keep it."""

    scene: str
    options: str
    seed: str

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Terms":
        return cls(*(snapshot[key] for key in cls._fields))

    def parsed(self) -> Scene:
        return parse(self.scene, "The stored scene", self.options)


class Valleys:
    def __init__(self, setting: WorldSetting) -> None:
        options = dict(setting.options)
        path = options.pop("scene", None)
        if not isinstance(path, str | None):
            raise Refused("`scene` is the name of a file. Put it in quotes.")
        source = resource(DEFAULT) if path is None else setting.read_text(path)
        changes = json.dumps(options, sort_keys=True, default=str)
        scene = parse(source, path or DEFAULT, changes)
        self._terms = Terms(source, changes, str(setting.seed))
        self.capacity = scene.max_players
        self.introduction = _INTRODUCTION
        self.manual = books.manual(scene) + _FOR_PROGRAMS

    def open(self, now: Instant, snapshot: Snapshot | None) -> "Valley":
        """A valley keeps the scene with which it began. Options and seed apply from now on."""
        if snapshot is None:
            terms = self._terms
            return Valley(terms, Land.new(terms.parsed(), int(terms.seed), now // SECOND))
        valley = Valley(Terms.of(snapshot), _restored(snapshot))
        valley.retune(now, self._terms._replace(scene=snapshot["scene"]))
        return valley

    async def aclose(self) -> None:
        pass


def chart(snapshot: Snapshot, now: Instant) -> dict[str, Any]:
    """How things stand at `now`, if nobody has acted since the snapshot."""
    land = _restored(snapshot)
    land.pass_until(now // SECOND)
    return views.chart(land)


def _restored(snapshot: Snapshot) -> Land:
    terms = Terms.of(snapshot)
    return Land(terms.parsed(), int(terms.seed), State.from_parts(snapshot))


class Valley:
    def __init__(self, terms: Terms, land: Land) -> None:
        self._terms = terms
        self._land = land
        self._tools = tools.full(land.scene, lambda: self._land)

    def retune(self, now: Instant, terms: Terms) -> None:
        if terms == self._terms:
            return
        land, scene = self._land, terms.parsed()
        land.pass_until(now // SECOND)
        self._terms, land.scene, land.seed = terms, scene, int(terms.seed)
        self._tools = tools.full(scene, lambda: self._land)
        land.reflow_all()
        land.tell("tuning", f"The options are now {terms.options}, with seed {terms.seed}.", None)

    @property
    def players(self) -> Sequence[str]:
        return [name for name, keeper in self._land.state.keepers.items() if keeper.present]

    async def advance(self, now: Instant, inputs: Sequence[Input]) -> Outcome:
        if self._land.state.keepers:
            self._land.pass_until(now // SECOND)
        elif inputs:  # Its time starts with its first input.
            self._land = Land.new(self._land.scene, self._land.seed, now // SECOND)
        for player, run in itertools.groupby(inputs, _actor):
            if player is None:
                for one in run:
                    self._take(one)
            else:
                self._act(player, [one for one in run if isinstance(one, Act)])
        outcome, self._land.outcome = self._land.outcome, Outcome()
        if inputs or outcome.events:
            outcome.snapshot = {**self._terms._asdict(), **self._land.state.parts()}
        return outcome

    def due(self) -> Instant | None:
        """Only to record a change of terms. All else can wait until somebody looks."""
        return None if self.at_rest() else 0

    def at_rest(self) -> bool:
        return not self._land.outcome.events

    def busy(self, player: str) -> bool:
        return False

    def observe(self, player: str) -> dict[str, Any]:
        return views.observe(self._land, self._land.state.keepers[player])

    def account(self, player: str, since: Instant | None, detail: Detail) -> str:
        return account(self._land, self._land.state.keepers[player], detail)

    def tools(self, player: str, *, brief: bool) -> Sequence[WorldTool]:
        land = self._land
        return list(tools.brief(land, land.state.keepers[player])) if brief else self._tools

    async def image(self, player: str) -> bytes:
        raise Refused("The valley has no pictures.")

    def _act(self, player: str, run: list[Act]) -> None:
        land = self._land
        if (keeper := land.state.keepers.get(player)) is None or not keeper.present:
            land.tell(REFUSED, "You are not in the valley.", player)
        else:
            acts.perform(Visit(land, keeper, run[0].funds), run)

    def _take(self, one: Input) -> None:
        land = self._land
        match one:
            case Join(player):
                land.admit(player)
                land.tell("join", f"{player} came to the valley.", player)
            case Leave(player) if player in self.players:
                land.dismiss(land.state.keepers[player])
                land.tell("leave", f"{player} has left the valley.", player, noticed=True)
            case Say(player, text):
                land.tell(CHAT, text, player, noticed=True)
            case Reset():
                players, self._land = self.players, Land.new(land.scene, land.seed, land.time)
                self._land.outcome = land.outcome
                for player in players:
                    self._land.admit(player)


def _actor(one: Input) -> str | None:
    return one.player if isinstance(one, Act) else None
