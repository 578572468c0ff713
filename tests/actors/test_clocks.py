import anyio
import pytest

from actors.pace import Pace
from actors.real_clock import RealClock, system_time
from actors.time import DAY, HOUR, MILLISECOND, MINUTE, SECOND, spell
from actors.virtual_clock import VirtualClock

pytestmark = pytest.mark.anyio


def noting(clock, log, name, *sleeps):
    async def work():
        log.append((clock.now(), name))
        for duration in sleeps:
            await clock.sleep(duration)
            log.append((clock.now(), name))

    return work


async def test_virtual_work_runs_in_order_of_time_then_name():
    clock, log = VirtualClock(0), []
    clock.at(5, "b", noting(clock, log, "b", 5))
    clock.at(5, "a", noting(clock, log, "a", 30 * DAY))
    clock.at(10, "a2", noting(clock, log, "a2"))
    clock.at(7, "c", noting(clock, log, "c")).cancelled = True
    await clock.run(until=40 * DAY)
    assert log == [(5, "a"), (5, "b"), (10, "a2"), (10, "b"), (5 + 30 * DAY, "a")]
    assert clock.now() == 40 * DAY


async def test_sleepers_wake_each_other_in_order_and_not_past_the_end_of_a_run():
    clock, log = VirtualClock(0), []
    clock.at(1, "b", noting(clock, log, "b", 2, 2, 4))
    clock.at(2, "a", noting(clock, log, "a", 1, 3))
    clock.at(7, "c", noting(clock, log, "c"))
    clock.at(10, "d", noting(clock, log, "d"))
    await clock.run(until=5)
    assert log[:5] == [(1, "b"), (2, "a"), (3, "a"), (3, "b"), (5, "b")]
    assert log[5:] == [(6, "a"), (7, "c"), (9, "b")]  # Open work finishes, and then it stops.
    assert (clock.now(), clock.stopping) == (9, True)


async def test_virtual_time_holds_still_for_real_waits():
    clock, log = VirtualClock(0), []

    async def slow():
        await anyio.sleep(0.02)
        log.append((clock.now(), "slow"))

    clock.at(1, "slow", slow)
    clock.at(1, "waiting", noting(clock, log, "waiting"))
    await clock.run(until=2)
    assert log == [(1, "slow"), (1, "waiting")]


async def test_calls_overlap_and_are_taken_in_virtual_order():
    clock, log, second_returned = VirtualClock(0), [], anyio.Event()

    async def first_call():
        await second_returned.wait()  # Would hang unless the two really overlap.
        return "first"

    async def second_call():
        second_returned.set()
        raise ValueError("second")

    async def caller(call):
        try:
            result = await clock.overlap(10, call)
        except ValueError as error:
            result = str(error)
        log.append((clock.now(), result))

    clock.at(0, "a", lambda: caller(first_call))
    clock.at(1, "b", lambda: caller(second_call))
    await clock.run(until=100)
    assert log == [(10, "first"), (11, "second")]


async def test_a_virtual_stop_takes_the_first_quiet_instant():
    clock, log = VirtualClock(0), []
    clock.at(9, "a", noting(clock, log, "a", 3))
    clock.at(11, "b", noting(clock, log, "b", 3))
    clock.at(15, "c", noting(clock, log, "c"))
    await clock.run(until=10)
    assert log == [(9, "a"), (11, "b"), (12, "a"), (14, "b")]
    assert (clock.now(), clock.draining) == (14, False)


async def test_a_virtual_stop_drains_when_no_quiet_instant_comes():
    clock = VirtualClock(0, grace=100)

    async def relay():
        if not clock.draining:
            clock.at(clock.now() + 5, "relay", relay)
            await clock.sleep(10)

    clock.at(0, "relay", relay)
    await clock.run(until=10)
    assert clock.draining
    assert 110 < clock.now() <= 120


async def test_a_virtual_stop_waits_for_rest():
    clock, log = VirtualClock(0), []
    clock.rest_tests.append(lambda: len(log) >= 1)
    clock.at(20, "settles", noting(clock, log, "settles"))
    clock.at(30, "later", noting(clock, log, "later"))
    await clock.run(until=10)
    assert log == [(20, "settles")]


@pytest.mark.parametrize("make", [lambda: VirtualClock(0), RealClock])
async def test_a_nap_can_be_ended_early(make):
    clock, naps, slept = make(), [], []

    async def sleeper():
        began = clock.now()
        naps.append(clock.nap(HOUR))
        clock.at(began + MILLISECOND, "waker", waker)
        await naps[0].wait()
        slept.append(clock.now() - began)
        clock.stop()

    async def waker():
        naps[0].end()

    clock.at(0, "sleeper", sleeper)
    await clock.run()
    assert MILLISECOND <= slept[0] < MINUTE


async def test_the_real_clock_notices_a_jump():
    offset, rang = [0], []
    clock = RealClock(lambda: system_time() + offset[0])

    async def jump():
        await clock.sleep(MILLISECOND)
        offset[0] = 3 * DAY

    async def ring():
        rang.append(True)
        clock.stop()

    clock.at(clock.now(), "jump", jump)
    clock.at(clock.now() + DAY, "ring", ring)
    await clock.run()
    assert rang == [True]


async def test_a_real_stop_lets_work_finish_within_the_grace_period():
    clock, log = RealClock(grace=500 * MILLISECOND), []
    clock.at(0, "quick", noting(clock, log, "quick", 20 * MILLISECOND))
    clock.at(0, "stuck", noting(clock, log, "stuck", HOUR))

    async def stop():
        clock.stop()

    clock.at(0, "stop", stop)
    await clock.run()
    assert sorted(name for _, name in log) == ["quick", "quick", "stuck"]


@pytest.mark.parametrize(
    ("duration", "spelt"),
    [(0, "0s"), (90 * SECOND, "1m30s"), (2 * HOUR + 5 * SECOND, "2h"), (25 * HOUR, "1d1h")],
)
def test_durations_are_spelt_as_people_type_them(duration, spelt):
    assert spell(duration) == spelt


async def test_a_chore_rests_in_proportion_to_its_work_within_bounds():
    clock, rests = VirtualClock(0), []

    async def chore():
        pace = Pace(clock, SECOND, 4 * SECOND)
        for work in (0, 25 * MILLISECOND, SECOND, MILLISECOND):
            await clock.sleep(work)
            began = clock.now()
            await pace.rest()
            rests.append((clock.now() - began) / SECOND)

    clock.at(0, "chore", chore)
    await clock.run(until=HOUR)
    assert rests == [1, 2.5, 4, 1]
