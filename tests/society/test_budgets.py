"""The one call loop: when a call reserves, how long it may take, and who else may pay for it."""

from dataclasses import replace

import anyio
import pytest

from actors.time import MILLISECOND, MINUTE
from habitat.home import homes, integrity
from habitat.home.input_dispatcher import hand_in
from habitat.model.price import Usage
from habitat.model.protocol import Block, Concession, Fault, ModelError, Reply, Request
from habitat.money import side_calls
from habitat.money.budget import CallAccount, CallFailed, CapReached, GaveUp
from society.models.engines import describe
from society.runtime import daemon
from society.runtime.side_budget import SideBooks, SideBudget, side_meter
from tests.homes import Scripted, calling, say, sleep, table
from tests.society.lab.replay.test_replay import assert_matches
from tests.society.test_adapting import home_with, live, thinks

ASKING = Request("trial", (), (Block("task", ("Say yes.",)),), 100)
YES = Reply("Yes.", usage=Usage(10, 2))


def ask_beside(home, model, *requests, teaches=False, **changes):
    """Returns the books and the purse."""
    config = homes.load_config(home)
    books, purse = (
        SideBooks(home, teaches_the_home=teaches),
        SideBudget.of(home, config, "Ada", "trial"),
    )
    engine = replace(describe("m", config.model("m"), model), **changes)

    async def main():
        meter = side_meter(books, config, purse)
        for request in requests:
            await meter.call(CallAccount("Ada", engine), request, lambda _: None)

    anyio.run(main)
    return books, purse


def spent_beside(home):
    with homes.snapshot(home) as db:
        return side_calls.spent(db)


@pytest.mark.parametrize("verb", ["pause", "stop"])
def test_calls_that_wait_their_turn_reserve_nothing_and_are_called_off(tmp_path, verb):
    names = ["Ada", "Bo", "Cy", "Di"]
    home = home_with(tmp_path, "concurrency = 1", agents=names, clock="real")
    say(home, "all", "Wake up.")

    async def main():
        class Slow:
            async def reply(self, request):
                await may_answer.wait()
                return calling(sleep())

        async def until(query, value):
            while society.store.value(query) != value:
                await anyio.sleep(0.01)

        may_answer = anyio.Event()
        async with (
            daemon.started(
                home, wrap_engine=lambda engine: replace(engine, model=Slow())
            ) as society,
            anyio.create_task_group() as tasks,
        ):
            tasks.start_soon(daemon.live, society, daemon.Limit(MINUTE))
            await until("SELECT count(*) FROM wakes", len(names))
            if verb == "pause":
                hand_in(society, "pause", {"agents": names})
                await until("SELECT count(*) FROM inputs WHERE txn IS NULL", 0)
            else:
                society.run.stop("it was told to")
            may_answer.set()
            await until("SELECT count(*) FROM wakes WHERE ended IS NULL", 0)
            society.run.stop("the test is over")

    anyio.run(main)
    assert [call["outcome"] for call in table(home, "calls")] == ["ok"]
    assert sorted(wake["outcome"] for wake in table(home, "wakes")) == ["ok"] + ["paused"] * 3
    assert integrity.problems(home) == []


def test_the_time_out_grows_with_the_reply_and_a_lost_call_costs_its_reservation(tmp_path):
    class Slow:
        async def reply(self, request):
            await anyio.sleep(0.3)
            return YES

    home = home_with(tmp_path, 'patience = "5s"\nmax_output_tokens = 1500')
    pace = {"timeout": MILLISECOND, "timeout_per_token": 10 * MILLISECOND}
    _, purse = ask_beside(home, Slow(), replace(ASKING, max_output_tokens=1_500), **pace)
    assert purse.spent == spent_beside(home) == 10 + 2 * 5
    with pytest.raises(CallFailed) as failure:
        ask_beside(home, Slow(), replace(ASKING, max_output_tokens=1), **pace)
    assert failure.value.outcome is GaveUp.UNANSWERED
    assert spent_beside(home) == 20 + 3 * (len("Say yes.") + 1_000 + 5)


def test_side_calls_leave_room_under_a_cap_for_a_model_that_overbills(tmp_path):
    home = home_with(tmp_path, budget='daily_cap = "1"')
    greedy = Scripted(lambda _: replace(YES, usage=Usage(0, 90_000)), None)
    with pytest.raises(CapReached, match="daily_cap"):
        ask_beside(home, greedy, *[ASKING] * 5)
    assert spent_beside(home) == 2 * 450_000


@pytest.mark.parametrize("teaches", [True, False])
def test_what_a_side_call_learns_can_be_left_for_the_home(tmp_path, teaches):
    def script(request):
        if not request.concessions:
            raise ModelError(Fault.REJECTED, "no seed", concession=Concession.NO_SEED)
        return thinks(7_000)(request) or YES

    home, model = home_with(tmp_path), Scripted(script, None)
    books, purse = ask_beside(home, model, ASKING, teaches=teaches)
    assert [attempt.outcome for attempt in books.attempts] == ["rejected", "cut", "ok"]
    assert len(books.adaptations) == 2
    assert purse.spent == sum(attempt.bill.micro_usd for attempt in books.attempts)
    assert len(ask_beside(home, model, ASKING)[0].attempts) == (1 if teaches else 3)
    first = live(home, "1h")[0]
    learned = ({Concession.NO_SEED}, 8_000) if teaches else (set(), 2_000)
    assert (first.concessions, first.thinking_tokens) == learned
    assert_matches(home)
