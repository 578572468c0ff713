"""What the real and the virtual clock have in common."""

import heapq
import itertools
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

import anyio

from actors.order import Order, by_name
from actors.time import Duration, Instant

T = TypeVar("T")
Work = Callable[[], Awaitable[None]]


@dataclass(slots=True)
class Alarm:
    """At `when`, starts work or wakes a sleeper."""

    when: Instant
    name: str
    target: Work | anyio.Semaphore
    cancelled: bool = False


class Nap(Protocol):
    """A wait that someone else may cut short. It is waited on once."""

    async def wait(self) -> None: ...

    def end(self) -> None: ...


class Clock(ABC):
    """Tells the time, and starts work when it is due."""

    def __init__(self) -> None:
        self._alarms: list[tuple[Instant, str, int, str, int, Alarm]] = []
        """A heap by time and rank. Its entries are flat, as those compare several times as fast."""
        self.order: Order = by_name
        """Of the alarms of one instant. Set it before the first alarm."""
        self._serials = itertools.count()
        self._stirred: anyio.Event | None = None
        self.stopping = False
        self.draining = False
        """While true, open work may finish but no new work should begin."""

    @abstractmethod
    def now(self) -> Instant: ...

    @abstractmethod
    def nap(self, longest: Duration) -> Nap: ...

    @abstractmethod
    async def overlap(
        self, latency: Duration, work: Callable[[], Awaitable[T]], *, at_once: bool = False
    ) -> T:
        """Do real work, such as a model call, that takes `latency` on a virtual clock.

        Work that is done `at_once` has no real wait to overlap, which saves a task.
        """

    @abstractmethod
    async def run(self, until: Instant | None = None) -> None:
        """Ring alarms up to and including `until`, or until stopped."""

    async def sleep(self, duration: Duration) -> None:
        await self.nap(duration).wait()

    def at(self, when: Instant, name: str, target: Work | anyio.Semaphore) -> Alarm:
        alarm = Alarm(when if when > (now := self.now()) else now, name, target)
        rank = self.order(alarm.when, name)
        heapq.heappush(self._alarms, (alarm.when, *rank, next(self._serials), alarm))
        self._stir()
        return alarm

    def stop(self, *, drain: bool = False) -> None:
        """Ask `run` to return at the next clean point. With `drain`, begin nothing meanwhile."""
        self.stopping = True
        self.draining |= drain
        self._stir()

    def _next_alarm(self) -> Alarm | None:
        while self._alarms and self._alarms[0][-1].cancelled:
            heapq.heappop(self._alarms)
        return self._alarms[0][-1] if self._alarms else None

    def _take_alarm(self) -> Alarm:
        alarm = heapq.heappop(self._alarms)[-1]
        alarm.cancelled = True  # It rings once.
        return alarm

    def _stir(self) -> None:
        if self._stirred is not None:
            self._stirred.set()

    async def _until_stirred(self) -> None:
        self._stirred = anyio.Event()
        try:
            await self._stirred.wait()
        finally:
            self._stirred = None
