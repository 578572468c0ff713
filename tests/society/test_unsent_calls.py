"""Only what is sent is paid for, however a society is stopped."""

import random
import signal
import threading
import time

import anyio
import pytest

from actors.real_clock import system_time
from habitat.home import homes, integrity
from habitat.money import calls
from tests.daemons import until, up
from tests.homes import calling, running, say, sleep, table, wait_until
from tests.servers import Answer, sensible
from tests.society.test_real_money import paid_home, server

__all__ = ["server"]

CONCURRENCY = 4


def booked(home):
    """A call that is called off while its reservation goes to disk leaves a row, at no cost."""
    rows = table(home, "calls")
    return sum((row["outcome"], row["micro_usd"]) != (calls.UNSENT, 0) for row in rows)


def test_fifty_agents_on_a_slow_provider_are_stopped_paused_and_killed(tmp_path, server):
    chance = random.Random(19)
    server.script = lambda prompt: time.sleep(0.2) or sensible(prompt)
    crowd = {"agents": ["A"], "each": 'count = 50\nheartbeat = "200ms"', "clock": "real"}
    home = paid_home(tmp_path / "home", server, model={"concurrency": CONCURRENCY}, **crowd)
    say(home, "all", "Wake up.")
    for ending in chance.sample(["signal", "halt", "pause", "kill"], 4):
        before, sent = booked(home), len(server.exchanges)
        with running(home) as process:
            enough = sent + chance.randint(1, 10)
            wait_until(lambda enough=enough: len(server.exchanges) >= enough)
            if ending == "pause":
                homes.submit(home, "pause", {"agents": ["all"]})
                at_the_pause = len(table(home, "calls"))
                time.sleep(0.6)
                assert len(table(home, "calls")) == at_the_pause
            if ending == "halt":
                homes.submit(home, "halt", {"sent": system_time()})
            else:
                process.send_signal(signal.SIGKILL if ending == "kill" else signal.SIGTERM)
            assert process.wait(60) == (-signal.SIGKILL if ending == "kill" else 0)
        if ending == "pause":
            homes.submit(home, "resume", {"agents": ["all"]})
        unsent = booked(home) - before - (len(server.exchanges) - sent)
        assert 0 <= unsent <= CONCURRENCY * (ending == "kill")
    assert integrity.problems(home) == []


@pytest.mark.anyio
async def test_a_stop_ends_a_wait_for_retry_after_and_books_nothing(tmp_path, server):
    server.retry_after, server.faults = 100, {"busy": 1}
    home = paid_home(tmp_path, server, clock="real", model={"concurrency": 1, "patience": "1h"})
    say(home, "all", "Wake up.")
    async with up(home) as living:
        await until(lambda: server.exchanges and not calls.open_holds(living.store))
    assert [(c["outcome"], c["micro_usd"]) for c in table(home, "calls")] == [("retry_later", 0)]
    assert {wake["outcome"] for wake in table(home, "wakes")} == {"paused"}


@pytest.mark.anyio
@pytest.mark.parametrize("how", ["stop", "pause"])
async def test_a_wake_under_way_takes_no_further_paid_step(tmp_path, server, how):
    may_answer = threading.Event()
    server.script = lambda _: may_answer.wait(60) and Answer(calls=[("read_file", {"path": "."})])
    home = paid_home(tmp_path, server, agents=["Ada"], clock="real")
    say(home, "Ada", "Wake up.")
    async with up(home) as living:
        await until(lambda: server.exchanges)
        if how == "stop":
            living.run.stop("it was told to")
        else:
            await anyio.to_thread.run_sync(homes.submit, home, "pause", {"agents": ["Ada"]})
        may_answer.set()
        await until(lambda: living.store.value("SELECT outcome FROM wakes"))
    assert len(server.exchanges) == len(table(home, "calls")) == 1


@pytest.mark.anyio
async def test_a_stop_lets_a_free_wake_finish_but_keeps_its_paid_judge_from_being_asked(
    tmp_path, server
):
    gate = '[gates]\ntools = ["note"]\nmodel = "m"'
    only = {"agents": ["Ada"], "each": 'model = "rules"', "clock": "real"}
    home = paid_home(tmp_path, server, more=gate, **only)
    say(home, "Ada", "Wake up.")

    def script(request):
        if request.purpose == "wake" and request.turns:
            living.run.stop("it was told to")
            return calling(("note", {"to": "operator", "text": "The well is dry."}), sleep())
        return calling(("read_file", {"path": "."})) if request.purpose == "wake" else None

    async with up(home, script) as living:
        await until(lambda: living.store.value("SELECT outcome FROM wakes"))
    assert len(table(home, "journal")) == 1
    assert server.exchanges == []
