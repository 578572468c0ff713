"""Access to one provider, shared by its callers: a concurrency limit, backoff and circuit breaker.

All of it runs on the wall clock. It is kept in memory on purpose: an operator who restarts the
daemon has usually just mended something, and wants it tried at once.
"""

import random
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

import anyio

from actors.real_clock import RealClock
from actors.time import MILLISECOND, MINUTE, SECOND, Duration, Instant, spell
from habitat.model.concurrency import GrowingLimit
from habitat.model.protocol import Engine, Fault, Instantaneous, ModelError, Reply, Request, Wait
from habitat.model.rejections import RequestKind, kind_of

_LONGEST_WAIT_IN_PLACE = 2 * MINUTE
_LEAST_PATIENCE = 100 * MILLISECOND
_FAILURES_BEFORE_AN_OUTAGE = 3
_LASTING = {
    Fault.BAD_KEY: "refuses the key. Set a good one and restart",
    Fault.NO_MONEY: "says that the account is out of money. Top it up",
    Fault.NO_SUCH_MODEL: "does not have the model. Mend its name in society.toml and restart",
    Fault.NOT_ALLOWED: "does not let this key use the model. Get access, or choose another model",
}
_OF_ONE_MODEL = (Fault.NO_SUCH_MODEL, Fault.NOT_ALLOWED)
_OF_LOAD = (Fault.RETRY_LATER, Fault.UNKNOWN)
_OF_ONE_REQUEST = (Fault.REJECTED, Fault.TOO_LONG)


@dataclass(slots=True)
class Outage:
    scope: str
    """The provider, or the one engine, that is out."""
    fault: Fault
    why: str
    probe_every: Duration
    probe_at: Instant


class KindKeepsFailing(ModelError):
    """One kind of request has had plain 5xx answers for too long. The provider is not out."""


@dataclass(slots=True)
class _Streak:
    since: Instant
    failures: int = 0

    def has_lasted(self, now: Instant, patience: Duration) -> bool:
        return self.failures >= _FAILURES_BEFORE_AN_OUTAGE and now - self.since >= patience


class Provider:
    def __init__(self, engine: Engine, wall: RealClock) -> None:
        self._wall = wall
        self._patience = max(engine.patience, _LEAST_PATIENCE)
        self._concurrency = engine.concurrency
        self._limit = GrowingLimit(engine.concurrency) if engine.is_concurrency_a_guess else None
        self._places = self._limit.now if self._limit else engine.concurrency
        """The slots that there are now, taken or free."""
        self._slots = anyio.Semaphore(self._places, fast_acquire=True)
        self._slow_slots = anyio.Semaphore(engine.concurrency, fast_acquire=True)
        self._in_flight = 0
        self._not_before: Instant = 0
        self._failures = 0
        self._streaks: dict[RequestKind | None, _Streak] = {}
        """Each kind's run of plain 5xx answers. The key None holds the provider's own failures."""
        self._failing: dict[RequestKind, bool] = {}
        """The kinds that got a plain 5xx since the last reply, and whether each is a wake."""
        self._engine_outages: dict[str, Outage] = {}
        self._outage: Outage | None = None
        self._last_seen: Instant = 0

    @property
    def is_calling(self) -> bool:
        return self._slots.value < self._places or self._slow_slots.value < self._concurrency

    def outage(self, engine: Engine) -> Outage | None:
        """Return the outage that blocks this engine, unless it is time to probe."""
        outage = self._outage or self._engine_outages.get(engine.name)
        return outage if outage and self._now() < outage.probe_at else None

    async def take_turn(
        self, engine: Engine, is_called_off: Callable[[], bool], wait: Wait
    ) -> bool:
        """Wait for a free slot and for any backoff. Return False, with no slot, to send nothing."""
        if isinstance(engine.model, Instantaneous):
            return True
        with ExitStack() as unless_taken:
            await self._slots_for(wait).acquire()
            unless_taken.callback(self.end_turn, engine, wait)
            while not self.outage(engine) and (left := self._backoff_left()) > 0:
                if is_called_off():
                    return False
                await self._wall.sleep(min(left, SECOND))
            if self.outage(engine) or is_called_off():
                return False
            if probed := self._outage or self._engine_outages.get(engine.name):
                probed.probe_at = self._now() + self._patience  # Nobody else probes meanwhile.
            unless_taken.pop_all()
        return True

    def end_turn(self, engine: Engine, wait: Wait) -> None:
        if isinstance(engine.model, Instantaneous):
            return
        if self._limit is None or wait is Wait.LONG:
            self._slots_for(wait).release()
            return
        self._places -= 1
        while self._places < self._limit.now:
            self._slots.release()
            self._places += 1
        while self._places > self._limit.now and self._slots.value:
            self._slots.acquire_nowait()
            self._places -= 1

    def _slots_for(self, wait: Wait) -> anyio.Semaphore:
        """Calls that may sit in a vendor's queue have their own, so they hold up no wake."""
        return self._slow_slots if wait is Wait.LONG else self._slots

    async def send(self, engine: Engine, request: Request) -> Reply:
        """Send one request. The caller has taken a turn."""
        if isinstance(engine.model, Instantaneous):
            return await engine.model.reply(request)
        if probed := self._outage or self._engine_outages.get(engine.name):
            probed.probe_every = min(2 * probed.probe_every, 60 * self._patience)
            probed.probe_at = self._now() + probed.probe_every
        failures_before = self._failures
        kind = kind_of(engine.name, request.cache_key.partition("/")[0], request)
        self._in_flight += 1
        place, began = self._in_flight, self._wall.uptime()
        try:
            reply = await self._reply_in_time(engine, request)
        except ModelError as error:
            if self._limit and error.fault in _OF_LOAD and not error.is_plain_5xx:
                self._limit.overloaded(place)
            is_news = self._failures <= failures_before
            if not error.is_plain_5xx:
                self._failed(engine, kind, error, is_news=is_news)
            elif self._fails_alone(engine, kind, error, is_wake=bool(request.tools)):
                raise KindKeepsFailing(error.fault, str(error)) from None
            else:
                self._back_off(error, is_news=is_news)
            raise
        finally:
            self._in_flight -= 1
        if self._limit:
            took, timeout = self._wall.uptime() - began, timeout_of(engine, request.billable_tokens)
            self._limit.answered((engine.name, request.purpose), place, took, timeout)
        self._is_up(engine, kind)
        return reply

    def _is_up(self, engine: Engine, kind: RequestKind) -> None:
        self._outage, self._failures = None, 0
        self._failing.clear()
        self._streaks.pop(None, None)
        self._streaks.pop(kind, None)
        self._engine_outages.pop(engine.name, None)

    def _backoff_left(self) -> Duration:
        now = self._now()
        return self._not_before - now

    def _now(self) -> Instant:
        """Return the wall time. If the clock was set back, move every wait back with it."""
        now = self._wall.now()
        if (back := self._last_seen - now) > 0:
            self._not_before -= back
            for streak in self._streaks.values():
                streak.since -= back
            for outage in filter(None, (self._outage, *self._engine_outages.values())):
                outage.probe_at -= back
        self._last_seen = now
        return now

    async def _reply_in_time(self, engine: Engine, request: Request) -> Reply:
        timeout = timeout_of(engine, request.billable_tokens) + request.wait.most
        try:
            with self._wall.deadline(timeout):
                return await engine.model.reply(request)
        except TimeoutError:
            raise ModelError(Fault.UNKNOWN, f"no reply within {spell(timeout)}") from None

    def _failed(
        self, engine: Engine, kind: RequestKind, error: ModelError, *, is_news: bool
    ) -> None:
        if error.fault in _OF_ONE_REQUEST:
            self._is_up(engine, kind)
        elif error.fault in _LASTING:
            self._declare(engine, error, _LASTING[error.fault], 10 * self._patience)
        else:
            self._back_off(error, is_news=is_news)
            has_lasted = self._lengthen(None, int(is_news))
            if (asked := error.retry_after or 0) > _LONGEST_WAIT_IN_PLACE:
                self._declare(engine, error, f"asks us to wait {spell(asked)}", asked)
            elif has_lasted:
                self._keeps_failing(engine, error)

    def _fails_alone(
        self, engine: Engine, kind: RequestKind, error: ModelError, *, is_wake: bool
    ) -> bool:
        """Whether to switch the kind off. Declares an outage if wakes and another kind both fail.

        Processes alone never make one: all of them send a schema, which may be what it fails at.
        """
        self._failing[kind] = is_wake
        if not self._lengthen(kind, 1):
            return False
        now = self._now()
        if len(self._failing) > 1 and any(
            wakes and self._streaks[each].has_lasted(now, self._patience)
            for each, wakes in self._failing.items()
        ):
            self._keeps_failing(engine, error)
        return self._outage is None

    def _lengthen(self, kind: RequestKind | None, failures: int) -> bool:
        """Whether the streak has now outlasted the patience."""
        now = self._now()
        streak = self._streaks.setdefault(kind, _Streak(now))
        streak.failures += failures
        return streak.has_lasted(now, self._patience)

    def _keeps_failing(self, engine: Engine, error: ModelError) -> None:
        if not self._outage:
            self._declare(engine, error, "keeps failing", 2 * self._patience)

    def _back_off(self, error: ModelError, *, is_news: bool) -> None:
        """Delay the next call. Calls that were in flight together count as one failure."""
        now, asked = self._now(), error.retry_after or 0
        self._failures += is_news
        longest = min(self._patience // 64 << min(self._failures, 6), self._patience // 2)
        wait = max(asked, random.randint(longest // 2, longest))
        self._not_before = max(self._not_before, now + wait)

    def _declare(self, engine: Engine, error: ModelError, why: str, probe_in: Duration) -> None:
        """Declare an outage. If it is already known, keep its longer interval between probes."""
        is_engines = error.fault in _OF_ONE_MODEL
        known = self._engine_outages.get(engine.name) if is_engines else self._outage
        probe_in = max(probe_in, known.probe_every if known else 0)
        scope = scopes(engine)[is_engines]
        why = f"{why}. It said: {error}"
        outage = Outage(scope, error.fault, why, probe_in, self._now() + probe_in)
        if is_engines:
            self._engine_outages[engine.name] = outage
        else:
            self._outage = outage


def timeout_of(engine: Engine, output_tokens: int) -> Duration:
    return engine.timeout + engine.timeout_per_token * output_tokens


def scopes(engine: Engine) -> tuple[str, str]:
    """Return the scopes whose outage ends when this engine answers."""
    return engine.provider, f"model {engine.name}"
