"""All that changes in a valley. Time is in whole seconds, and amounts are in grains."""

from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from pydantic import TypeAdapter

from world.protocol import Snapshot

UNIT = 3_600_000
"""Grains. So a rate in thousandths of a unit an hour is also a whole number of grains a second."""
_ENDLESS = 2**62


class Gauge(NamedTuple):
    """An amount that moves along a straight line between 0 and `most`. Reading changes nothing."""

    value: int
    since: int
    rate: int = 0
    most: int = _ENDLESS

    def grains(self, time: int) -> int:
        return min(max(self.value + self.rate * (time - self.since), 0), self.most)

    def units(self, time: int) -> int:
        return self.grains(time) // UNIT

    def plus(self, time: int, grains: int) -> "Gauge":
        return Gauge(min(max(self.grains(time) + grains, 0), self.most), time, self.rate, self.most)

    def flowing(self, time: int, rate: int, most: int = _ENDLESS) -> "Gauge":
        if rate == self.rate and most == self.most:
            return self
        return Gauge(min(self.grains(time), most), time, rate, most)


@dataclass(slots=True)
class Creature:
    name: str
    health: Gauge
    load: Gauge
    room: str | None = None
    """Where it harvests. Otherwise it is with its keeper."""
    fainted: bool = False
    ready_at: int = 0

    @property
    def doing(self) -> Literal["harvesting", "resting", "fainted"]:
        return "harvesting" if self.room else "fainted" if self.fainted else "resting"

    def points(self, time: int) -> int:
        """Its health, rounded up, so that only one that has fainted shows 0."""
        return -(-self.health.grains(time) // UNIT)


@dataclass(slots=True)
class ValleyPlayer:
    name: str
    room: str
    stamina: Gauge
    creatures: list[Creature]
    items: dict[str, int]
    present: bool = True
    collected: dict[str, int] = field(default_factory=dict)
    """By room, ever."""
    quests_done: int = 0
    quest: dict[str, int] | None = None
    """While it is on one, what it has collected for it, by room."""
    refusal: str | None = None
    """Why its last act failed, if it did."""

    def gain(self, item: str, count: int) -> None:
        self.items[item] = self.items.get(item, 0) + count
        if not self.items[item]:
            del self.items[item]


class Offer(NamedTuple):
    """The goods are held by the market until it ends."""

    number: int
    seller: str
    item: str
    quantity: int
    micro_usd: int
    expires: int


@dataclass(slots=True)
class Calendar:
    time: int
    season_ends: int
    season: int = 0


@dataclass(slots=True)
class Market:
    offers: list[Offer] = field(default_factory=list)
    made: int = 0


@dataclass(slots=True)
class State:
    calendar: Calendar
    stocks: dict[str, Gauge]
    market: Market = field(default_factory=Market)
    keepers: dict[str, ValleyPlayer] = field(default_factory=dict)
    """In order of name, which a snapshot keeps."""

    def parts(self) -> dict[str, str]:
        return {
            "calendar": _dump(self.calendar),
            "market": _dump(self.market),
            **{f"stock/{room}": _dump_gauge(stock) for room, stock in self.stocks.items()},
            **{f"keeper/{name}": _dump(keeper) for name, keeper in self.keepers.items()},
        }

    @classmethod
    def from_parts(cls, parts: Snapshot) -> "State":
        def each(prefix: str, kind: type) -> dict[str, Any]:
            keys = sorted(key for key in parts if key.startswith(prefix))
            return {key[len(prefix) :]: _adapter(kind).validate_json(parts[key]) for key in keys}

        return cls(
            _adapter(Calendar).validate_json(parts["calendar"]),
            each("stock/", Gauge),
            _adapter(Market).validate_json(parts["market"]),
            each("keeper/", ValleyPlayer),
        )


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _dump(value: object) -> str:
    kind: type = type(value)
    return _adapter(kind).serializer.to_json(value).decode()


_dump_gauge = lru_cache(maxsize=1024)(_dump)
"""Most stocks are as they were at the last snapshot."""
