"""The wall clock: the only module that may read the machine's time or wait on it."""

import time
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TypeVar

import anyio

from actors.clock import Clock, Nap, Work
from actors.steady import Steady
from actors.time import SECOND, Duration, Instant

T = TypeVar("T")

GRACE = 20 * SECOND
"""How long open work has to finish, once the clock is stopped."""

# The event loop's timers stand still while a machine is suspended, so never trust one for long.
_LONGEST_DOZE = SECOND
_SINCE_BOOT = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)  # Either counts on in sleep.
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


def system_time() -> Instant:
    return time.time_ns() // 1_000


def _uptime() -> Duration:
    return time.clock_gettime_ns(_SINCE_BOOT) // 1_000


class RealClock(Clock):
    """Runs all due work at once. Waits and deadlines work whether or not it is running."""

    def __init__(
        self, source: Callable[[], Instant] = system_time, *, grace: Duration = GRACE
    ) -> None:
        """A `source` of another kind stands in for the boot clock too."""
        super().__init__()
        self._source = self.machine_time = source
        self.uptime = _uptime if source is system_time else source
        self.steady: Steady | None = None
        self._grace = grace
        self._open_work = 0

    def now(self) -> Instant:
        return self._source()

    @property
    def boot(self) -> str | None:
        """Names the start from which `uptime` counts, if the machine can."""
        try:
            return _BOOT_ID.read_text("ascii").strip() if self.uptime is _uptime else None
        except OSError:
            return None

    def keep_to(self, steady: Steady) -> None:
        self.steady, self._source = steady, steady.now

    def nap(self, longest: Duration) -> Nap:
        return _RealNap(longest)

    async def overlap(
        self, latency: Duration, work: Callable[[], Awaitable[T]], *, at_once: bool = False
    ) -> T:
        return await work()

    def deadline(self, limit: Duration) -> AbstractContextManager[anyio.CancelScope]:
        """Raise TimeoutError if the block takes longer than `limit`."""
        return anyio.fail_after(limit / SECOND)

    def block(self, duration: Duration) -> None:
        """Sleep the whole thread, for code that has no event loop."""
        time.sleep(duration / SECOND)

    async def run(self, until: Instant | None = None) -> None:
        """Once stopped, open work has the grace period to finish, and is then cancelled."""
        async with anyio.create_task_group() as tasks:
            while not (self.draining and self._open_work == 0):
                now = self.now()
                if not self.draining and until is not None and now > until:
                    self.stop()
                if self.stopping and tasks.cancel_scope.deadline == float("inf"):
                    self.draining = True
                    tasks.cancel_scope.deadline = anyio.current_time() + self._grace / SECOND
                    continue
                alarm = self._next_alarm()
                if alarm is not None and alarm.when <= now:
                    target = self._take_alarm().target
                    assert callable(target)  # Its sleepers need no alarm.
                    self._open_work += 1
                    tasks.start_soon(self._work, target, name=alarm.name)
                    continue
                ahead = (until, alarm.when if alarm else None, now + _LONGEST_DOZE)
                soonest = min(when for when in ahead if when is not None and when >= now)
                with anyio.move_on_after((soonest - now + 1) / SECOND):
                    await self._until_stirred()

    async def _work(self, work: Work) -> None:
        try:
            await work()
        finally:
            self._open_work -= 1
            if self.stopping:
                self._stir()


class _RealNap:
    def __init__(self, longest: Duration) -> None:
        self._longest = longest
        self._ended = anyio.Event()

    async def wait(self) -> None:
        with anyio.move_on_after(self._longest / SECOND):
            await self._ended.wait()

    def end(self) -> None:
        self._ended.set()
