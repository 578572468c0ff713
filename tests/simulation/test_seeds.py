from tests.simulation import promises, scenario
from tests.simulation.life import Life
from tests.simulation.trial import try_seed


def test_no_promise_is_broken_in_a_simulated_life():
    """Seeds are tried until each kind of trouble has come up, as any change may move it."""
    unseen = {*scenario.MISHAPS, "suspension", "clock set back", "restore", "fork"}
    unseen |= {"pause while calls wait", "orders obeyed", "letters", "steps of play"}
    unseen |= {"wakes", "dreams", "paid calls", "moves", "twins compared"}
    for seed in range(120):
        verdict = try_seed(seed)
        assert not verdict.broken, str(verdict)
        assert verdict.seen["wakes"] > 0, str(verdict)
        unseen -= (+verdict.seen).keys()
        if seed >= 23 and not unseen:
            break
    assert not unseen


def test_a_seed_repeats_its_faults_and_all_that_follows(tmp_path):
    """On the virtual clock. The timing of a life on the real one does not always repeat."""
    one, other = (Life(scenario.draw(9), tmp_path / name).live() for name in "ab")
    assert one.machine.struck == other.machine.struck
    assert one.machine.struck["kill"] > 0
    assert promises.history(one) == promises.history(other)
