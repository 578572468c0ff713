"""One provider's limit of concurrency and rate, for all runs together.

It works as TCP does: a refusal cuts the limit by a share, and each reply raises it a little. While
the limit is below `concurrency`, calls also start at an even pace, so it may fall below one call.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from actors.time import MINUTE, Duration, Instant
from habitat.model.concurrency import GrowingLimit
from habitat.model.protocol import Engine, Fault, ModelError, Wait
from habitat.model.provider import timeout_of
from habitat.settings.models import ModelConfig
from society.lab.experiment.progress import Load
from society.models.engines import describe
from society.models.rules import Rules

_CUT = 0.7
_LOWEST = 1 / 64
_FASTEST_GROWTH = 0.05
_LONGEST_PAUSE = 2 * MINUTE
"""A provider that asks for more is out, which each run must be told."""


class Lane(NamedTuple):
    """Where a call waits for its turn."""

    provider: str
    concurrency: int
    patience: Duration
    timeout: Duration | None = None
    """Of a usual call. It is given only if `concurrency` is a guess, to be grown into."""

    @classmethod
    def of(cls, engine: Engine, wait: Wait = Wait.NEVER) -> "Lane | None":
        """None for a model with no server: each run has a copy of its own."""
        if "://" not in engine.provider:
            return None
        # Calls that may sit in a vendor's queue for an hour must not hold up the others.
        name = f"{engine.provider}, half price" if wait is Wait.LONG else engine.provider
        timeout = timeout_of(engine, engine.max_output_tokens + engine.thinking_tokens)
        is_guess = engine.is_concurrency_a_guess
        return cls(name, engine.concurrency, engine.patience, timeout if is_guess else None)


def lanes_of(models: Iterable[tuple[str, ModelConfig]]) -> dict[str, int]:
    """Return the concurrency of each server. Where its models differ, the highest holds."""
    found: dict[str, int] = {}
    for name, model in models:
        if lane := Lane.of(describe(name, model, Rules(()))):
            found[lane.provider] = max(found.get(lane.provider, 0), lane.concurrency)
    return found


def is_busy(error: ModelError | None) -> bool:
    """Whether the provider refused for now, at no cost, and through no fault of the request."""
    return error is not None and error.fault is Fault.RETRY_LATER and not error.is_plain_5xx


class Throttle:
    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._limit = float(lane.concurrency)
        self._growing = GrowingLimit(lane.concurrency) if lane.timeout else None
        self._in_flight = self._refusals = self._cuts_in_a_row = 0
        self._usual: Duration = 0
        """How long a call takes."""
        self._last_cut: Instant = 0
        self._refusing_since: Instant | None = None
        self._is_out = False
        """If so, each run backs off by itself, and finds the outage as soon as it would alone."""
        self.not_before: Instant = 0

    @property
    def limit(self) -> int:
        return min(math.ceil(self._limit), self._most)

    @property
    def _most(self) -> int:
        return self._growing.now if self._growing else self._lane.concurrency

    def share_with(self, lane: Lane) -> None:
        """Of the concurrencies that are given the highest holds, and any holds over a guess."""
        if lane.timeout is None and (self._growing or lane.concurrency > self._lane.concurrency):
            self._limit *= lane.concurrency / self._lane.concurrency
            self._lane = self._lane._replace(concurrency=lane.concurrency)
            self._growing = None

    def is_open(self, now: Instant) -> bool:
        if now < self._last_cut:  # The machine's clock was set back.
            self._last_cut = self.not_before = now
        if self._is_out:
            return self._in_flight < self._most
        return self._in_flight < self.limit and now >= self.not_before

    def enter(self, now: Instant) -> int:
        """Return the call's place among those in flight."""
        self._in_flight += 1
        if self._limit < self._lane.concurrency:
            self.not_before = now + min(round(self._usual / self._limit), self._lane.patience)
        return self._in_flight

    def leave(self) -> None:
        self._in_flight -= 1

    def answered(self, now: Instant, began: Instant, place: int) -> None:
        took = max(now - began, 0)
        if self._growing and self._lane.timeout:
            self._growing.answered("any", place, took, self._lane.timeout)
        self._usual += (took - self._usual) // 8 if self._usual else took
        self._refusing_since, self._cuts_in_a_row, self._is_out = None, 0, False
        growth = min(1 / self._limit, _FASTEST_GROWTH * self._limit)
        self._limit = min(self._limit + growth, self._lane.concurrency)

    def lost(self, place: int) -> None:
        """A call's outcome is unknown: it may have timed out in the server's queue."""
        if self._growing:
            self._growing.overloaded(place)

    def refused(self, now: Instant, began: Instant, retry_after: Duration | None) -> bool:
        """Slow down. Returns False if the provider has now been refusing all calls for too long.

        Call it before `leave`. Calls that were in flight together count as one refusal.
        """
        self._refusals += 1
        self._refusing_since = self._refusing_since or now
        patience, asked = self._lane.patience, retry_after or 0
        self._is_out = asked > _LONGEST_PAUSE or now - self._refusing_since >= patience
        if self._is_out:
            return False
        if began >= self._last_cut:
            self._last_cut, self._cuts_in_a_row = now, self._cuts_in_a_row + 1
            self._limit = max(min(self._limit, self._in_flight) * _CUT, _LOWEST)
            asked = asked or patience // 64 << min(self._cuts_in_a_row - 1, 5)
        self.not_before = max(self.not_before, now + asked)
        return True

    def load(self, waiting: int) -> Load:
        name = self._lane.provider
        return Load(name, self._in_flight, waiting, self.limit, self._most, self._refusals)


class Throttles(dict[str, Throttle]):
    def __init__(self, concurrency: int | None = None) -> None:
        """`concurrency` is in place of each model's own."""
        self._concurrency = concurrency

    def of(self, lane: Lane) -> Throttle:
        if self._concurrency:
            lane = lane._replace(concurrency=self._concurrency, timeout=None)
        if lane.provider not in self:
            self[lane.provider] = Throttle(lane)
        self[lane.provider].share_with(lane)
        return self[lane.provider]
