"""Noting what the real world answers about outages, prices and caps, so that a replay can too."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from actors.real_clock import RealClock
from actors.time import Instant
from actors.virtual_clock import VirtualClock
from habitat import calls, circumstances
from habitat.caps import Caps, Room
from habitat.meter import Meter, Unavailable
from habitat.model import Engine
from habitat.price import Price
from habitat.secrets import Scrubber
from habitat.store import Db, Store

T = TypeVar("T")

_TEXT, _SUM = str | None, int | None


@cache
def adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


class Witness:
    """Passes on what the real world says. On a virtual clock it also notes each change."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._is_needed = isinstance(store.clock, VirtualClock)
        self._last: dict[str, object] = {}

    def note(self, subject: str, value: object) -> None:
        if self._is_needed:
            circumstances.note(self._store, subject, value)

    def seen(self, subject: str, shape: Any, value: T) -> T:
        """In a replay, it returns what was seen then."""
        if self._is_needed and value != self._last.get(subject):
            self._last[subject] = value
            circumstances.note_json(self._store, subject, adapter(shape).dump_json(value).decode())
        return value

    def priced(self, engine: Engine) -> Engine:
        """Vendors' prices change with the real date."""
        subject = f"price/{engine.name}"

        def price_at(wall_time: Instant) -> Price:
            return self.seen(subject, Price, engine.price_at(wall_time))

        return replace(engine, price_at=price_at) if engine.paid else engine


class WitnessedMeter(Meter):
    def __init__(
        self,
        store: Store,
        wall: RealClock,
        caps: Caps,
        scrubber: Scrubber,
        seed: int,
        witness: Witness,
    ) -> None:
        witnessed = _WitnessedCaps(caps.daily, caps.total, caps.zone, witness=witness)
        super().__init__(store, wall, witnessed, scrubber, seed)
        self._witness = witness

    def outage(self, engine: Engine) -> Unavailable | None:
        found = super().outage(engine)
        why = self._witness.seen(f"outage/{engine.name}", _TEXT, str(found) if found else None)
        return None if why is None else found or Unavailable(why, None, outage=True)


@dataclass(frozen=True, kw_only=True)
class _WitnessedCaps(Caps):
    witness: Witness

    def day(self, wall_time: Instant) -> str:
        return self.witness.seen("day", str, super().day(wall_time))

    def rooms(self, db: Db, day: str, agent: str, agent_daily: int | None) -> Iterator[Room]:
        """Other processes spend under the same caps."""
        for room in super().rooms(db, day, agent, agent_daily):
            own = calls.real_spend(db, room.day, room.agent)
            beside = self.witness.seen(f"spent beside/{room.name}", _SUM, room.spent - own or None)
            yield room._replace(spent=own + (beside or 0))
