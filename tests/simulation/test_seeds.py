from collections import Counter

from tests.simulation import promises, scenario
from tests.simulation.life import Life
from tests.simulation.trial import try_seed


def test_no_promise_is_broken_in_a_simulated_life():
    seen = Counter()
    for verdict in map(try_seed, range(24)):
        assert not verdict.broken, str(verdict)
        assert verdict.seen["wakes"] > 0, str(verdict)
        seen += verdict.seen
    faults = {*scenario.MISHAPS, "suspension", "clock set back", "restore", "fork"}
    faults |= {"pause while calls wait", "orders obeyed", "letters", "steps of play"}
    assert (+seen).keys() >= {*faults, "wakes", "dreams", "paid calls", "moves", "twins compared"}


def test_a_seed_repeats_its_faults_and_all_that_follows(tmp_path):
    one, other = (Life(scenario.draw(8), tmp_path / name).live() for name in "ab")
    assert one.machine.struck == other.machine.struck
    assert one.machine.struck["kill"] > 0
    assert promises.history(one) == promises.history(other)
