"""A clock that jumps from alarm to alarm, and runs one piece of work at a time.

Work runs in the order of time and then `order`, until it ends or waits on this clock. While it
awaits anything else (a socket, a thread, the wall clock), virtual time holds still.

There is no scheduler task. Whichever task has the turn drives the clock, running work inline.
When that work sleeps, it wakes the sleeper that is next, or else a spare driver takes over. When a
driver wakes a sleeper, it becomes a spare. A sleeper drives on once its work is done.
So work that never sleeps costs no task switch, and a sleep seldom more than one.

A wait on this clock must not be cancelled on its own, since two tasks would then have the turn.
End its nap instead.
"""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import anyio
import anyio.abc
import anyio.lowlevel

from actors.clock import Alarm, Clock, Nap
from actors.time import MINUTE, Duration, Instant

T = TypeVar("T")

_TURNS_BETWEEN_CHECKPOINTS = 50


class VirtualClock(Clock):
    def __init__(self, start: Instant, *, grace: Duration = 10 * MINUTE) -> None:
        super().__init__()
        self._now = start
        self._grace = grace
        self._tasks: anyio.abc.TaskGroup | None = None
        self._until: Instant | None = None
        self._turn = ""
        self._turns = 0
        self._sleepers = 0
        self._spares = 0
        self._spares_gate: anyio.Semaphore
        self._unused_gates: list[anyio.Semaphore] = []
        """A task waits for the turn at a gate. Unlike an event, one can be used again."""
        self._is_over = False
        self.rest_tests: list[Callable[[], bool]] = []
        """A clean stop also waits until each of these is true."""

    def now(self) -> Instant:
        return self._now

    def nap(self, longest: Duration) -> Nap:
        return _VirtualNap(self, self._turn, self._now + longest)

    async def overlap(
        self, latency: Duration, work: Callable[[], Awaitable[T]], *, at_once: bool = False
    ) -> T:
        results: list[T] = []
        errors: list[Exception] = []

        async def do_work() -> None:
            try:
                results.append(await work())
            except Exception as error:  # Raised below, at its virtual instant.
                errors.append(error)

        if at_once:
            await do_work()
            await self.nap(latency).wait()
        else:
            async with anyio.create_task_group() as background:
                background.start_soon(do_work)
                await self.sleep(latency)
        if errors:
            raise errors[0]
        return results[0]

    async def run(self, until: Instant | None = None) -> None:
        """Stop at the first instant with no work open. Past the grace period, drain to make one."""
        self._until, self._is_over = until, False
        self._spares, self._spares_gate, self._unused_gates = 0, anyio.Semaphore(0), []
        async with anyio.create_task_group() as self._tasks:
            self._tasks.start_soon(self._drive)

    async def _drive(self) -> None:
        while not self._is_over and (alarm := await self._next_turn()) is not None:
            self._now, self._turn = alarm.when, alarm.name
            if callable(alarm.target):
                await alarm.target()
                await self._share_the_loop()
            else:
                alarm.target.release()
                self._spares += 1
                await self._spares_gate.acquire()
        self._is_over = True
        while self._spares:
            self._call_a_spare()

    def _call_a_spare(self) -> None:
        self._spares -= 1
        self._spares_gate.release()

    async def _share_the_loop(self) -> None:
        self._turns += 1
        if self._turns % _TURNS_BETWEEN_CHECKPOINTS == 0:
            await anyio.lowlevel.checkpoint()

    async def _next_turn(self) -> Alarm | None:
        while True:
            alarm = self._next_alarm()
            if self.stopping and (self._until is None or self._until > self._now):
                self._until = self._now
            if self._until is None:
                if alarm is not None:
                    return self._take_alarm()
                await self._until_stirred()
                continue
            if alarm is not None and alarm.when <= max(self._until, self._now):
                return self._take_alarm()
            if alarm is None or self._is_at_rest():
                self._now = max(self._now, self._until)
                return None
            self.stopping = True
            self.draining |= alarm.when > self._until + self._grace
            if not self._is_at_rest():
                return self._take_alarm()

    def _is_at_rest(self) -> bool:
        return self._sleepers == 0 and (self.draining or all(test() for test in self.rest_tests))

    def _runs_through(self, when: Instant) -> bool:
        return not self.stopping and (self._until is None or when <= self._until)

    def _skip_to(self, when: Instant, name: str) -> bool:
        """If nothing else comes first, a sleeper may as well keep the turn."""
        if self._tasks is None or not self._runs_through(when):
            return False
        alarm = self._next_alarm()
        if alarm and (alarm.when < when or self._alarms[0][:4] <= (when, *self.order(when, name))):
            return False
        self._now = max(self._now, when)
        return True

    async def _sleep_on(self, gate: anyio.Semaphore) -> None:
        if self._tasks is None:
            raise RuntimeError("only work that a virtual clock started can wait on it")
        self._sleepers += 1
        alarm = self._next_alarm()
        if alarm and not callable(alarm.target) and self._runs_through(alarm.when):
            self._take_alarm()
            self._now, self._turn = alarm.when, alarm.name
            alarm.target.release()
        elif self._spares:
            self._call_a_spare()
        else:
            self._tasks.start_soon(self._drive)
        try:
            await gate.acquire()
        finally:
            self._sleepers -= 1
        self._unused_gates.append(gate)


class _VirtualNap:
    def __init__(self, clock: VirtualClock, name: str, ends: Instant) -> None:
        self._clock = clock
        self._name = name
        self._ends = ends
        self._alarm: Alarm | None = None

    async def wait(self) -> None:
        if self._clock._skip_to(self._ends, self._name):
            await self._clock._share_the_loop()
            return
        unused = self._clock._unused_gates
        gate = unused.pop() if unused else anyio.Semaphore(0)
        self._alarm = self._clock.at(self._ends, self._name, gate)
        await self._clock._sleep_on(gate)

    def end(self) -> None:
        now = self._clock.now()
        if self._ends > now:
            self._ends = now
            if self._alarm is not None and not self._alarm.cancelled:
                self._alarm.cancelled = True
                self._alarm = self._clock.at(now, self._name, self._alarm.target)
