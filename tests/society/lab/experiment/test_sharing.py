"""Runs that wait together in one worker, under one limit for their provider."""

import os
import signal
import threading
import time

import pytest

from actors.time import MINUTE, SECOND
from society.lab.experiment import progress, results
from society.lab.experiment.messages import RunOrder, WorkerLost
from society.lab.experiment.seats import Seats, seats_for
from society.lab.experiment.throttle import Lane, Throttle
from tests.experiments import Threads, conduct, histories, planned, statuses, write
from tests.homes import table, wait_until
from tests.servers import ChatServer, sensible

DESIGN = '[experiment]\nduration = "7h"\nrepeats = 4\ntotal_cap = "5.00"\n'


@pytest.fixture(scope="module")
def shared():
    with ChatServer(cache_minimum=10**9) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv(server.key_name, server.key)
        yield server


@pytest.fixture
def server(shared):
    shared.script = sensible
    shared.exchanges.clear()
    return shared


def paid(folder, server, design=DESIGN, **model):
    society = '[society]\nmodel = "m"\n[memory]\nenabled = false\n[[agents]]\nname = "Ada"\n'
    model = server.toml("m", max_output_tokens=300, **{"concurrency": 3, **model})
    return write(folder, design, f'{society}heartbeat = "6h"\n{model}')


@pytest.fixture(scope="module")
def one_by_one(tmp_path_factory, shared):
    folder = tmp_path_factory.mktemp("alone")
    found = conduct(paid(folder, shared), folder / "out")
    return histories(found), found.real_micro_usd


def test_runs_fill_one_limit_and_another_process_can_see_it(tmp_path, server, one_by_one):
    out, seen, may_answer = tmp_path / "out", [], threading.Event()

    def is_full():
        seen.append(progress.read(out))
        return seen[-1] and seen[-1].loads and seen[-1].loads[0].waiting

    def look():
        try:
            wait_until(is_full, 60)
            seen.append(len(server.exchanges))
        finally:
            may_answer.set()

    server.script = lambda prompt: may_answer.wait() and sensible(prompt)
    threading.Thread(target=look).start()
    found = conduct(paid(tmp_path, server), out, jobs=4)
    *_, then, sent = seen
    assert (sent, then.in_flight, len(then.running), then.ended) == (3, 3, 4, 0)
    assert (then.spent_micro_usd, then.cap_micro_usd) == (0, 5_000_000)
    assert then.held_micro_usd > 0
    assert (histories(found), found.real_micro_usd) == one_by_one
    assert progress.read(out) is None


def test_a_passing_429_is_in_no_history_and_no_bill(tmp_path, server, one_by_one):
    server.next_faults.extend(["busy", None, "busy", "busy", None, "busy"])
    found = conduct(paid(tmp_path, server), tmp_path / "out", jobs=4)
    assert (histories(found), found.real_micro_usd) == one_by_one
    assert {call["outcome"] for run in found.runs for call in table(run.home, "calls")} == {"ok"}


def test_a_provider_that_refuses_everything_fails_the_runs_for_free(tmp_path, server, monkeypatch):
    monkeypatch.setattr(server, "faults", {"busy": 1})
    found = conduct(paid(tmp_path, server, patience="100ms"), tmp_path / "out", jobs=2, repeats=2)
    assert all("keeps failing" in run.outcome.problem for run in found.runs)
    assert found.real_micro_usd == 0


def test_ctrl_c_keeps_the_replies_that_are_on_their_way(tmp_path, server, one_by_one):
    def interrupt(prompt):
        server.script = sensible
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.4)
        return sensible(prompt)

    path, server.script = paid(tmp_path, server), interrupt
    with pytest.raises(KeyboardInterrupt):
        conduct(path, tmp_path / "out", jobs=4)
    assert results.load(tmp_path / "out").real_micro_usd == server.billed_micro_usd > 0
    found = conduct(path, tmp_path / "out", jobs=4)
    assert (histories(found), found.real_micro_usd) == one_by_one


def test_a_run_that_kills_its_workers_fails_alone(tmp_path, server):
    class Fragile(Threads):
        """It dies on being given the second run, once the first is waiting for a reply."""

        dead = frozenset()

        def send(self, worker, order):
            if isinstance(order, RunOrder) and order.run == "life/all/2":
                self._said.put((worker, WorkerLost("a crash")))
            else:
                super().send(worker, order)

        def listen(self, seconds):
            heard = [each for each in super().listen(seconds) if each[0] not in self.dead]
            self.dead |= {worker for worker, said in heard if isinstance(said, WorkerLost)}
            return heard

    found = conduct(paid(tmp_path, server), tmp_path / "out", Fragile(), jobs=2, repeats=2)
    assert statuses(found) == {"life/all/1": "done", "life/all/2": "failed"}
    assert [run.attempts for run in found.runs] == [3, 3]


def test_runs_go_on_while_an_outcome_is_scored(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import time\n"
        "def patient(home):\n"
        "    for _ in range(3000):\n"
        "        if (home.path.parent / '2').exists():\n"
        "            return 1\n"
        "        time.sleep(0.01)\n"
    )
    design = '[experiment]\nduration = "1h"\nrepeats = 2\noutcomes = "mine.py:patient"\n'
    found = conduct(write(tmp_path, design), tmp_path / "out")
    assert [list(run.scores.values()) for run in found.runs] == [[1], [1]]


def test_the_questions_of_several_runs_are_in_flight_together(tmp_path, server):
    path, out = paid(tmp_path, server, concurrency=2), tmp_path / "out"
    conduct(path, out, jobs=2, repeats=2)
    both = threading.Barrier(2, timeout=30)
    server.script = lambda prompt: [both.wait(), sensible(prompt)][1]
    path.write_text(path.read_text() + '[[questions]]\nname = "how"\ntext = "How are you?"\n')
    assert set(statuses(conduct(path, out, repeats=2)).values()) == {"done"}
    assert not both.broken


def test_only_runs_that_wait_for_a_server_share_workers(tmp_path, server):
    waiting = planned(paid(tmp_path, server, concurrency=16))
    assert seats_for(waiting, 2, None, None, None) == Seats(2, 32)
    assert seats_for(waiting, 2, None, 500, None) == Seats(2, 64)
    assert seats_for(waiting, 8, 3, None, None) == Seats(3, 3)
    assert seats_for(planned(write(tmp_path, DESIGN)), 2, None, None, None) == Seats(2, 2)
    embedded = planned(write(tmp_path, DESIGN), model="local")
    assert seats_for(embedded, 2, None, None, None) == Seats(1, 1)


@pytest.mark.parametrize("a_minute", [20, 600])
def test_the_limit_settles_near_a_rate_that_it_is_not_told(a_minute):
    throttle, gap = Throttle(Lane("p", 32, 30 * SECOND)), MINUTE // a_minute
    flying, free_at, served, refused = [], 0, 0, 0
    for now in range(SECOND, 10 * MINUTE, SECOND // 100):
        while flying and flying[0] + SECOND <= now:
            throttle.answered(now, flying.pop(0), 1)
            throttle.leave()
        while throttle.is_open(now):
            throttle.enter(now)
            if free_at <= now + 2 * gap:
                free_at, served = max(free_at, now) + gap, served + 1
                flying.append(now)
            else:
                refused += 1
                assert throttle.refused(now, now, None)
                throttle.leave()
    assert served > 0.7 * 10 * a_minute
    assert refused < 0.25 * served


def test_the_time_left_goes_by_the_recent_pace():
    countdown = progress.Countdown(0)
    assert countdown.time_left(0, 1_000) is None
    left = [countdown.time_left(n * SECOND, 100 - n) for n in range(1, 41)]
    assert left[-1] == 60 * SECOND
