"""With no `concurrency`, a server gets as many calls as it keeps up with."""

import heapq
import random
import threading
import time
from contextlib import nullcontext

import anyio
import pytest

from actors.real_clock import RealClock
from actors.time import SECOND
from habitat.model.concurrency import GrowingLimit
from habitat.model.protocol import ModelError, Wait
from habitat.model.provider import Provider
from society.lab.experiment.throttle import Lane, Throttles
from tests.servers import ChatServer, sensible
from tests.society.models.asking import DREAM, engine_of

TIMEOUT = 520 * SECOND


class Serving(ChatServer):
    def __init__(self, seconds, slots=None):
        super().__init__(self._slowly)
        self.open, self.most = [], 0
        self._seconds, self._slots = seconds, threading.Semaphore(slots) if slots else nullcontext()

    def _slowly(self, prompt):
        self.open.append(prompt)
        self.most = max(self.most, len(self.open))
        with self._slots:
            time.sleep(self._seconds)
        self.open.pop()
        return sensible(prompt)


async def faults_of(provider, engine, calls):
    faults = []

    async def call():
        assert await provider.take_turn(engine, lambda: False, Wait.NEVER)
        try:
            await provider.send(engine, DREAM)
        except ModelError as error:
            faults.append(error.fault)
        finally:
            provider.end_turn(engine, Wait.NEVER)

    async with anyio.create_task_group() as group:
        for _ in range(calls):
            group.start_soon(call)
    assert not provider.is_calling
    return faults


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("seconds", "slots", "given", "calls", "most"),
    [
        (0.3, None, {}, 70, range(12, 33)),
        (0.03, 1, {}, 40, range(4, 12)),
        (0.1, None, {"concurrency": 2}, 10, [2]),
    ],
)
async def test_a_wide_server_is_filled_and_a_narrow_one_is_not_flooded(
    seconds, slots, given, calls, most
):
    with Serving(seconds, slots) as server:
        async with engine_of(server, **given) as engine:
            await engine.model.reply(DREAM)  # The SDK's first call is slow.
            assert await faults_of(Provider(engine, RealClock()), engine, calls) == []
    assert server.most in most


@pytest.mark.anyio
async def test_a_lost_call_halves_the_limit():
    with Serving(0.1) as server:
        server.faults = {"drop": 1}
        async with engine_of(server, patience="1s") as engine:
            provider = Provider(engine, RealClock())
            await faults_of(provider, engine, 1)
            server.faults = {}
            await faults_of(provider, engine, 2)
    assert server.most == 1


def served(limit, slots, seconds, spread):
    """Return the limit at each of 1,000 calls of varied length, and the longest that one took."""
    chance, free, flying = random.Random(1), [0] * slots, []
    now, limits, longest = 0, [], 0
    for _ in range(1_000):
        while len(flying) < limit.now:
            needs = round(seconds * SECOND * chance.lognormvariate(0, spread))
            heapq.heappush(free, ends := max(heapq.heappop(free), now) + needs)
            heapq.heappush(flying, (ends, now, len(flying) + 1))
        now, began, place = heapq.heappop(flying)
        limit.answered("wake", place, now - began, TIMEOUT)
        limits.append(limit.now)
        longest = max(longest, now - began)
    return limits, longest


@pytest.mark.parametrize(
    ("slots", "seconds", "spread", "least", "most"),
    [(100, 8, 0.6, 28, 32), (100, 40, 0.6, 28, 32), (1, 10, 0.6, 4, 7), (1, 100, 0.2, 1, 3)],
)
def test_calls_of_varied_length_do_not_mislead_it(slots, seconds, spread, least, most):
    limits, longest = served(GrowingLimit(32), slots, seconds, spread)
    assert least <= sum(limits) / len(limits) <= most
    assert longest < TIMEOUT


@pytest.mark.parametrize(("given", "limits"), [(None, [4, 32, 16]), (9, [9, 9, 9])])
def test_an_experiments_runs_share_such_a_limit_unless_one_is_given(given, limits):
    throttle = Throttles(given).of(Lane("p", 32, 30 * SECOND, TIMEOUT))
    seen = [throttle.limit]
    for now in range(SECOND, 10 * SECOND, SECOND):
        for place in [throttle.enter(now) for _ in range(throttle.limit)]:
            throttle.answered(now + SECOND, now, place)
            throttle.leave()
    seen.append(throttle.limit)
    throttle.lost(32)
    assert [*seen, throttle.limit] == limits


@pytest.mark.parametrize("order", [1, -1])
def test_in_an_experiment_a_given_number_holds_over_a_guess(order):
    throttles = Throttles()
    for lane in [Lane("server", 1, SECOND), Lane("server", 32, SECOND, TIMEOUT)][::order]:
        throttle = throttles.of(lane)
    for _ in range(50):
        throttle.answered(SECOND, 0, 1)
    assert throttle.limit == 1
