"""Runs one script to its end, on either clock.

On the virtual clock only the task that has the turn may wait, and time holds still while a script
computes. So all that takes time is a request, which the caller's own task serves, one at a time.
"""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import anyio
import anyio.to_thread

from actors.clock import Clock
from actors.real_clock import RealClock
from actors.time import MILLISECOND, Duration, Instant
from habitat.sandbox import scratch, walls
from habitat.sandbox.box import WORLD_PORT, Box, BoxPlan, running
from habitat.sandbox.http import Exchange, Service
from habitat.sandbox.limits import LimitHit, Limits, explain
from habitat.sandbox.window import Answer, World, answer
from habitat.text import storable

# On the virtual clock even a look takes time, or a loop that polls would never see a change.
_TIME_TO_READ_THE_CLOCK = MILLISECOND
_TIME_TO_ASK_THE_WORLD = 10 * MILLISECOND
_QUICK_READINGS = 200
"""In a row. Later ones take longer, or a loop that watches the clock would outlast real time."""
_LOOK_EVERY = 250 * MILLISECOND


@dataclass(frozen=True, slots=True)
class ScriptResult:
    output: str
    status: int | None
    stopped: LimitHit | None
    changes: scratch.Changes
    """Empty if it was stopped: its files may be half written."""
    obstacles: list[str]
    """The limits and walls that its output shows it met."""

    def verdict(self, limits: Limits) -> list[str]:
        """In sentences for the agent."""
        if self.stopped:
            return [f"Stopped: {self.stopped.reason(limits)}. Your files are as they were."]
        ending = "Finished." if self.status == 0 else f"Failed, with exit status {self.status}."
        return [ending, *self.obstacles]


@dataclass(frozen=True, slots=True)
class Runner:
    clock: Clock
    wall: RealClock
    view: walls.View
    limits: Limits
    world: World | None = None
    is_called_off: Callable[[], bool] = lambda: False
    """Heeded on the real clock only: a virtual history must not depend on when it was stopped."""

    async def run(self, command: str, given: Mapping[str, str], seed: int) -> ScriptResult:
        """Run a shell command among the given files. Raises Unavailable."""
        output, queue = bytearray(), _Queue()
        ends = self.clock.now() + self.limits.time
        plan = self._plan(command, given, seed, Service(queue.join))
        async with running(plan, self.wall, output.extend) as box:
            await (self._attend if self._is_virtual else self._attend_live)(box, queue, ends)
            box.kill(LimitHit.TIME)
            await box.ended.wait()
            changes = scratch.Changes()
            if box.stopped is None:
                changes = await anyio.to_thread.run_sync(scratch.compare, box.workspace, given)
        printed = storable(output.decode(errors="replace"))
        obstacles = explain(printed, self.limits, given.values())
        return ScriptResult(printed, box.status, box.stopped, changes, obstacles)

    @property
    def _is_virtual(self) -> bool:
        return not isinstance(self.clock, RealClock)

    def _plan(self, command: str, given: Mapping[str, str], seed: int, service: Service) -> BoxPlan:
        files, environment = scratch.placed(given), {}
        if self._is_virtual:
            files["/run/lib/sitecustomize.py"] = walls.inside_file("world_time.py")
            files |= {f"/run/bin/{name}": walls.inside_file(name) for name in ("sleep", "date")}
            environment = {"PYTHONHASHSEED": "0", "RANDOM_SEED": str(seed)}
            command = f"RANDOM={seed % 2**31}; {command}"
        return BoxPlan(
            ("bash", "-c", command),
            self.view,
            self.limits,
            self.clock.now(),
            files,
            environment,
            {WORLD_PORT: service},
            repeatable=self._is_virtual,
        )

    async def _attend_live(self, box: Box, queue: "_Queue", ends: Instant) -> None:
        """A real wait can be cut short, so neither a dead script nor the operator sits one out."""

        async def watch() -> None:
            while not box.ended.is_set():
                await self.wall.sleep(_LOOK_EVERY)
                if self.is_called_off():
                    box.kill(LimitHit.OPERATOR)
            watchers.cancel_scope.cancel()

        async with anyio.create_task_group() as watchers:
            watchers.start_soon(watch)
            await self._attend(box, queue, ends)
            watchers.cancel_scope.cancel()

    async def _attend(self, box: Box, queue: "_Queue", ends: Instant) -> None:
        """Serve requests until the script ends or its time is up."""
        patience = self.limits.time  # In real time, for a script that hangs while time is still.
        readings = 0
        while not box.ended.is_set():
            since = self.wall.now()
            try:
                with self.wall.deadline(patience if self._is_virtual else ends - since):
                    await _either(queue.stirred, box.ended)
            except TimeoutError:
                return
            patience -= max(self.wall.now() - since, 0)
            if not box.ended.is_set():
                request = queue.take()
                readings = readings + 1 if request.exchange.path == "/time" else 0
                is_quick = 0 < readings <= _QUICK_READINGS
                least = _TIME_TO_READ_THE_CLOCK if is_quick else _TIME_TO_ASK_THE_WORLD
                request.answer = await self._answer(request.exchange, least, ends)
                if self.clock.now() >= ends:
                    return
                request.answered.set()

    async def _answer(self, exchange: Exchange, least: Duration, ends: Instant) -> Answer:
        before = self.clock.now()
        found = await answer(exchange, self.clock, self.world, ends - before)
        if self._is_virtual and self.clock.now() == before:
            await self.clock.sleep(least)
        return found


@dataclass(slots=True)
class _Request:
    exchange: Exchange
    answered: anyio.Event
    answer: Answer | None = None


class _Queue:
    """Carries requests from their connections' tasks to the one that may wait on the clock."""

    def __init__(self) -> None:
        self._waiting: deque[_Request] = deque()
        self.stirred = anyio.Event()

    async def join(self, exchange: Exchange) -> None:
        request = _Request(exchange, anyio.Event())
        self._waiting.append(request)
        self.stirred.set()
        await request.answered.wait()
        assert request.answer is not None
        await exchange.reply(*request.answer)

    def take(self) -> _Request:
        if len(self._waiting) == 1:
            self.stirred = anyio.Event()
        return self._waiting.popleft()


async def _either(*events: anyio.Event) -> None:
    async def watch(event: anyio.Event) -> None:
        await event.wait()
        watchers.cancel_scope.cancel()

    async with anyio.create_task_group() as watchers:
        for event in events:
            watchers.start_soon(watch, event)
