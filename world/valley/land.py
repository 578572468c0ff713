"""What time does to a valley.

Between two happenings (a creature faints, a room is picked bare, a season turns, an offer lapses)
every amount moves along a straight line. So time passes by leaping from one happening to the next,
each at its own exact second, and it makes no difference when anybody looks.
"""

import hashlib
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from actors.time import SECOND
from world.protocol import Event, Outcome
from world.valley.scene import Room, Scene
from world.valley.state import UNIT, Calendar, Creature, Gauge, Offer, State, ValleyPlayer

HOUR = 3600


@lru_cache(maxsize=4096)
def _swayed(amount: int, spread: int, *cause: object) -> int:
    """Moved by up to `spread` thousandths either way, always alike for the same cause."""
    digest = hashlib.blake2b(repr(cause).encode(), digest_size=8).digest()
    return amount * (1000 + int.from_bytes(digest) % (2 * spread + 1) - spread) // 1000


class Land:
    def __init__(self, scene: Scene, seed: int, state: State) -> None:
        self.scene = scene
        self.seed = seed
        self.state = state
        self.outcome = Outcome()
        """What has come about since it was last taken."""

    @classmethod
    def new(cls, scene: Scene, seed: int, time: int) -> "Land":
        calendar = Calendar(time, time + scene.rules.season_hours * HOUR)
        land = cls(scene, seed, State(calendar, {}))
        land.state.stocks = {room.name: Gauge(land.capacity(room), time) for room in scene.rooms}
        land.reflow_all()
        return land

    @property
    def time(self) -> int:
        return self.state.calendar.time

    def capacity(self, room: Room) -> int:
        return room.capacity * UNIT * self.scene.rules.abundance // 1000

    def regrowth(self, room: Room) -> int:
        rules, season = self.scene.rules, self.state.calendar.season
        usual = room.regrowth_per_hour * rules.abundance // 1000 if room.capacity else 0
        everywhere = _swayed(usual, rules.weather, self.seed, season)
        return _swayed(everywhere, rules.weather, self.seed, season, room.name)

    def vigour(self, keeper: ValleyPlayer, creature: Creature) -> int:
        """How fast it harvests while there is enough."""
        rules, who = self.scene.rules, (self.seed, keeper.name, creature.name)
        return _swayed(rules.harvest_per_hour, rules.vigour_spread, *who)

    def harvesters(self, room: str) -> list[tuple[ValleyPlayer, Creature]]:
        keepers = self.state.keepers.values()
        return [(keeper, one) for keeper in keepers for one in keeper.creatures if one.room == room]

    def tell(self, kind: str, text: str, player: str | None, *, noticed: bool = False) -> None:
        self.outcome.events.append(Event(self.time * SECOND, kind, text, player, noticed))

    def admit(self, name: str) -> None:
        """One who returns finds all as it left it."""
        scene, keepers = self.scene, self.state.keepers
        if name not in keepers:
            health = Gauge(scene.rules.max_health * UNIT, self.time)
            creatures = [Creature(one, health, Gauge(0, self.time)) for one in scene.creatures]
            stamina = Gauge(scene.rules.max_stamina * UNIT, self.time)
            keepers[name] = ValleyPlayer(name, scene.start, stamina, creatures, dict(scene.kit))
            self.state.keepers = dict(sorted(keepers.items()))
        keepers[name].present = True
        self._reflow_keeper(keepers[name])

    def dismiss(self, keeper: ValleyPlayer) -> None:
        keeper.present = False
        for creature in keeper.creatures:
            self.put_to(creature, None)
        for offer in [one for one in self.state.market.offers if one.seller == keeper.name]:
            self.end_offer(offer, keeper)

    def put_to(self, creature: Creature, room: str | None) -> None:
        """Set it to harvest in a room, or to rest. What it still carries spills back."""
        left, stocks = creature.room, self.state.stocks
        if left is not None:
            stocks[left] = stocks[left].plus(self.time, creature.load.grains(self.time))
        creature.room, creature.load = room, Gauge(0, self.time)
        self._reflow_health(creature)
        for name in filter(None, (left, room)):
            self._reflow_room(self.scene.room[name])

    def end_offer(self, offer: Offer, taker: ValleyPlayer) -> None:
        self.state.market.offers.remove(offer)
        taker.gain(offer.item, offer.quantity)

    def reflow_all(self) -> None:
        for keeper in self.state.keepers.values():
            self._reflow_keeper(keeper)
        for room in self.scene.rooms:
            self._reflow_room(room)

    def pass_until(self, time: int) -> None:
        calendar = self.state.calendar
        while True:
            when, happen = min(self._happenings(), key=lambda happening: happening[0])
            if when > time:
                break
            calendar.time = when
            happen()
        calendar.time = max(calendar.time, time)

    def _happenings(self) -> Iterator[tuple[int, Callable[[], None]]]:
        state = self.state
        yield state.calendar.season_ends, self._turn_season
        for keeper in state.keepers.values():
            for creature in keeper.creatures:
                if (health := creature.health).rate < 0:
                    when = health.since - health.value // health.rate  # Rounded up.
                    yield when, partial(self._faint, keeper, creature)
        for room in self.scene.rooms:
            if (stock := state.stocks[room.name]).rate < 0:
                yield stock.since + stock.value // -stock.rate, partial(self._reflow_room, room)
        for offer in state.market.offers:
            yield offer.expires, partial(self._lapse, offer)

    def _turn_season(self) -> None:
        self.state.calendar.season += 1
        self.state.calendar.season_ends += self.scene.rules.season_hours * HOUR
        self.reflow_all()

    def _faint(self, keeper: ValleyPlayer, creature: Creature) -> None:
        where, lost = creature.room, creature.load.units(self.time)
        creature.fainted = True
        self.put_to(creature, None)
        told = f"{keeper.name}'s {creature.name} fainted in {where}, and lost a load of {lost}."
        self.tell("faint", told, None, noticed=True)

    def _lapse(self, offer: Offer) -> None:
        self.end_offer(offer, self.state.keepers[offer.seller])
        self.tell("expiry", f"{offer.seller}'s offer {offer.number} lapsed.", offer.seller)

    def _reflow_keeper(self, keeper: ValleyPlayer) -> None:
        rate, most = self.scene.rules.stamina_per_hour, self.scene.rules.max_stamina * UNIT
        keeper.stamina = keeper.stamina.flowing(self.time, rate, most)
        for creature in keeper.creatures:
            self._reflow_health(creature)

    def _reflow_health(self, creature: Creature) -> None:
        rules = self.scene.rules
        resting = 0 if creature.fainted else rules.rest_per_hour
        rate = -rules.drain_per_hour if creature.room else resting
        creature.health = creature.health.flowing(self.time, rate, rules.max_health * UNIT)

    def _reflow_room(self, room: Room) -> None:
        """In a bare room the harvesters share what grows, each by its vigour."""
        time, most, regrowth = self.time, self.capacity(room), self.regrowth(room)
        wants = [(one, self.vigour(keeper, one)) for keeper, one in self.harvesters(room.name)]
        demand, stock = sum(want for _, want in wants), self.state.stocks[room.name]
        is_bare = min(stock.grains(time), most) < demand - regrowth
        self.state.stocks[room.name] = stock.flowing(
            time, 0 if is_bare else regrowth - demand, most
        )
        for one, want in wants:
            one.load = one.load.flowing(time, want * regrowth // demand if is_bare else want)
