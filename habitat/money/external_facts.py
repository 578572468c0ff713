"""Recording the real world's outages, prices and caps, so that a replay meets the same ones."""

from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from actors.time import Instant
from actors.virtual_clock import VirtualClock
from habitat.model.price import Price
from habitat.model.protocol import Engine
from habitat.store import replay_log
from habitat.store.writer import Store

T = TypeVar("T")


@cache
def adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


class ExternalFacts:
    """Passes on facts from the real world. On a virtual clock it also records each change."""

    def __init__(self, store: Store | None) -> None:
        self._store = store if store and isinstance(store.clock, VirtualClock) else None
        self._last: dict[str, object] = {}

    def record(self, subject: str, value: object) -> None:
        if self._store:
            replay_log.record(self._store, subject, value)

    def observe(self, subject: str, shape: Any, value: T) -> T:
        """Return `value`, and record it if it changed. A replay returns the recorded value."""
        if self._store and value != self._last.get(subject):
            self._last[subject] = value
            replay_log.record_json(self._store, subject, adapter(shape).dump_json(value).decode())
        return value

    def priced(self, engine: Engine) -> Engine:
        """Return the engine with its prices recorded, since they change with the real date."""
        subject = f"price/{engine.name}"

        def price_at(wall_time: Instant) -> Price:
            return self.observe(subject, Price, engine.price_at(wall_time))

        return replace(engine, price_at=price_at) if engine.paid else engine
