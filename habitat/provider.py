"""One provider's door, shared by all who call it: a limit, a backoff and a circuit breaker.

All of it runs on the wall clock. It is kept in memory on purpose: an operator who restarts the
daemon has usually just mended something, and wants it tried at once.
"""

import random
from dataclasses import dataclass

import anyio

from actors.real_clock import RealClock
from actors.time import MINUTE, SECOND, Duration, Instant, spell
from habitat.model import Engine, Fault, ModelError, Reply, Request

_LONGEST_WAIT_IN_PLACE = 2 * MINUTE
_FAILURES_BEFORE_AN_OUTAGE = 3
_REJECTIONS_BEFORE_AN_OUTAGE = 5
_LASTING = {
    Fault.BAD_KEY: "refuses the key. Set a good one and restart",
    Fault.NO_MONEY: "says that the account is out of money. Top it up",
    Fault.NO_SUCH_MODEL: "does not have the model. Mend its name in society.toml and restart",
}


@dataclass(slots=True)
class Outage:
    why: str
    probe_every: Duration
    probe_at: Instant


class NotSent(Exception):
    """An outage began while this call was waiting its turn."""


class Provider:
    def __init__(self, engine: Engine, wall: RealClock) -> None:
        self._wall = wall
        self._patience = engine.patience
        self._slots = anyio.Semaphore(engine.concurrency, fast_acquire=True)
        self._not_before: Instant = 0
        self._failing_since: Instant = 0
        self._failures = 0
        self._rejections = 0
        self._missing: dict[str, Outage] = {}
        self._outage: Outage | None = None

    def outage(self, engine: Engine) -> Outage | None:
        """What stands in the way of this engine, unless it is time to probe."""
        outage = self._outage or self._missing.get(engine.name)
        return outage if outage and self._wall.now() < outage.probe_at else None

    async def attempt(self, engine: Engine, request: Request) -> Reply:
        async with self._slots:
            while not self.outage(engine) and (wait := self._not_before - self._wall.now()) > 0:
                await self._wall.sleep(min(wait, SECOND))
            if self.outage(engine):
                raise NotSent
            if probed := self._outage or self._missing.get(engine.name):
                probed.probe_every = min(2 * probed.probe_every, 60 * self._patience)
                probed.probe_at = self._wall.now() + probed.probe_every
            failures_before = self._failures
            try:
                reply = await self._reply_in_time(engine, request)
            except ModelError as error:
                self._failed(engine, error, is_news=self._failures <= failures_before)
                raise
            self._outage, self._failures, self._rejections = None, 0, 0
            self._missing.pop(engine.name, None)
            return reply

    async def _reply_in_time(self, engine: Engine, request: Request) -> Reply:
        try:
            with self._wall.deadline(engine.timeout):
                return await engine.model.reply(request)
        except TimeoutError:
            raise ModelError(Fault.UNKNOWN, f"no reply within {spell(engine.timeout)}") from None

    def _failed(self, engine: Engine, error: ModelError, *, is_news: bool) -> None:
        """Calls that were in flight together fail together, and count once."""
        now = self._wall.now()
        if error.fault is Fault.TOO_LONG:
            return
        if error.fault is Fault.REJECTED:
            self._rejections += 1
            if self._rejections >= _REJECTIONS_BEFORE_AN_OUTAGE:
                self._missing.setdefault(engine.name, self._down(f"rejects every call: {error}"))
            return
        if error.fault in _LASTING:
            outage = self._down(f"{_LASTING[error.fault]}. It said: {error}", 10 * self._patience)
            if error.fault is Fault.NO_SUCH_MODEL:
                self._missing.setdefault(engine.name, outage)
            else:
                self._outage = self._outage or outage
            return
        if self._failures == 0:
            self._failing_since = now
        self._failures += is_news
        asked = error.retry_after or 0
        self._not_before = max(self._not_before, now + max(asked, self._backoff()))
        if asked > _LONGEST_WAIT_IN_PLACE:
            self._outage = self._down(f"asks us to wait {spell(asked)}: {error}", asked)
        elif (
            self._failures >= _FAILURES_BEFORE_AN_OUTAGE
            and now - self._failing_since >= self._patience
        ):
            self._outage = self._outage or self._down(f"keeps failing: {error}")

    def _backoff(self) -> Duration:
        longest = min(self._patience // 64 << min(self._failures, 6), self._patience // 2)
        return random.randint(longest // 2, longest)

    def _down(self, why: str, probe_in: Duration | None = None) -> Outage:
        probe_in = probe_in or 2 * self._patience
        return Outage(why, probe_in, self._wall.now() + probe_in)
