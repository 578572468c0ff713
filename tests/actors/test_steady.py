import random

from actors.steady import LONGEST_STEP, Steady
from actors.time import DAY, HOUR, SECOND

START = 20_000 * DAY


class Machine:
    up = error = 0

    def time(self):
        return START + self.up + self.error

    def steady(self, *more):
        return Steady(self.time, lambda: self.up, *more)


def test_whatever_the_machine_says_time_goes_on_and_no_faster_than_it_passes():
    for seed in range(50):
        chance, machine = random.Random(seed), Machine()
        steady = machine.steady()
        last = steady.now()
        for _ in range(60):
            machine.up += (passed := chance.choice((20 * SECOND, HOUR, 3 * DAY)))
            machine.error = chance.choice((0, 0, HOUR, -HOUR, 365 * DAY, -365 * DAY, -START))
            now = steady.now()
            assert last + passed * 0.85 <= now <= START + machine.up
            assert machine.error or now == machine.time()
            if chance.random() < 0.2:
                steady = machine.steady(steady.booted, now)
            last = now


def test_a_small_correction_is_followed_and_a_large_one_back_is_made_up_slowly():
    steady = (machine := Machine()).steady()
    machine.error = LONGEST_STEP
    assert steady.gap() == 0
    machine.error -= HOUR
    assert steady.gap() == -HOUR
    machine.up += 20 * HOUR
    assert steady.gap() == 0


def test_a_machine_that_starts_with_no_date_is_believed_once_it_has_one():
    machine = Machine()
    machine.error = -START
    steady = machine.steady(None, START - 30 * DAY)
    assert steady.now() == START - 30 * DAY
    machine.error = 0
    assert steady.now() == START
