"""Whole societies on paid models, through the real SDKs."""

import json
import threading
import time
from dataclasses import replace
from functools import partial

import anyio
import pytest

from actors.real_clock import system_time
from actors.time import DAY
from habitat.errors import BadInput, Failure
from habitat.home import homes, integrity
from habitat.model.price import Usage
from habitat.model.protocol import Fault, ModelError
from habitat.money.spend import spend
from society.ops.costs.forecast import forecast
from tests.frontier import FAULTS, frontier
from tests.homes import (
    calling,
    edit_config,
    run,
    run_async,
    say,
    sleep,
    small_home,
    society,
    status,
    table,
)
from tests.servers import Answer, ChatServer, sensible


@pytest.fixture
def server(monkeypatch):
    with ChatServer() as server:
        for name, key in server.env.items():
            monkeypatch.setenv(name, key)
        yield server


def paid_home(path, server, budget="total_cap = 50", more="", model=None, **options):
    table_of_model = server.toml(
        "m", **{"patience": "300ms", "max_output_tokens": 1500, **(model or {})}
    )
    return small_home(path, model="m", budget=budget, more=f"{table_of_model}\n{more}", **options)


def spent(home, **where):
    return sum(call["micro_usd"] for call in table(home, "calls", **where))


def alerts(home):
    """But for those about processes: the stand-in's replies to these are often of no use."""
    told = [event["text"] for event in table(home, "events", kind="alert")]
    return [text for text in told if " process has failed " not in text]


def test_through_faults_on_four_protocols_the_ledger_is_the_servers_bill(tmp_path):
    with frontier(tmp_path, faults=FAULTS) as (home, servers, env):
        society("run", home, "--for", "3d", env=env)
    for name, server in servers.items():
        answered = sum(
            c["micro_usd"] for c in table(home, "calls", model=name) if c["input_tokens"]
        )
        assert server.rejections == []
        assert server.answered_micro_usd == answered > 0
        assert server.billed_micro_usd <= spent(home, model=name)
    assert {"ok", "retry_later", "unknown", "cut"} <= {c["outcome"] for c in table(home, "calls")}
    assert all(agent["alive"] and agent["wakes"] > 12 for agent in status(home).values())
    assert integrity.problems(home) == []
    with homes.snapshot(home) as db:
        split = spend(db)
    assert split["real"]["borne_by_society_micro_usd"] == spent(home, outcome="unknown")
    for key in ("agent", "process", "model", "day"):
        assert sum(row["micro_usd"] for row in split[f"by_{key}"]) == spent(home)
    assert split["real"]["cached_tokens"] == sum(c["cached_tokens"] for c in table(home, "calls"))


def test_the_forecast_is_near_the_spend_and_makes_no_call(tmp_path):
    with frontier(tmp_path) as (home, servers, env):
        before = forecast(home, reply_tokens=100)
        assert [server.exchanges for server in servers.values()] == [[]] * 4
        assert list(home.iterdir()) == [home / "society.toml"]
        society("run", home, "--for", "4d", env=env)
    a_day = spent(home) / 4
    assert before["likely_real_micro_usd_per_day"] == pytest.approx(a_day, rel=0.25)
    assert a_day < before["worst_real_micro_usd_per_day"] <= 40_000_000
    after = forecast(home, reply_tokens=100)
    assert {agent["basis"] for agent in after["agents"]} == {"record"}
    assert after["likely_real_micro_usd_per_day"] == pytest.approx(a_day, rel=0.1)


def test_f1_an_idle_agent_stays_cheap_and_a_bad_key_pauses_it_with_one_alert(tmp_path, server):
    home = paid_home(
        tmp_path, server, "total_cap = 9\ndaily_cap = 9", agents=["Ada"], each='heartbeat = "3h"'
    )
    run(home, "14d1h")  # So that a wake, and no job, is the next to call.
    sizes = [call["input_tokens"] for call in table(home, "calls", process="wake")]
    assert max(sizes) <= 1.2 * max(sizes[:20])
    server.faults = {"bad_key": 1}
    for _ in range(2):
        with pytest.raises(Failure, match="refuses the key"):
            run(home, "1d")
    assert len(table(home, "calls", outcome="bad_key")) == 2
    assert len(alerts(home)) == 1
    assert (status(home)["Ada"]["alive"], status(home)["Ada"]["state"]) == (True, "paused")
    server.faults = {}
    run(home, "1d")
    assert status(home)["Ada"]["state"] == "asleep"
    assert [e["text"] for e in table(home, "events", kind="recovery", agent=None)] == [
        "m answers again."
    ]


@pytest.mark.parametrize(("count", "clock"), [(8, "real"), (100, "virtual")])
def test_f2_agents_that_wake_together_cannot_pass_the_last_ten_cents(
    tmp_path, server, count, clock
):
    flying, most, lock = [0], [0], threading.Lock()

    def slowly(prompt):
        with lock:
            flying[0] += 1
            most[0] = max(most[0], flying[0])
        time.sleep(0.1)
        with lock:
            flying[0] -= 1
        return sensible(prompt)

    server.script = slowly
    home = paid_home(
        tmp_path,
        server,
        'total_cap = "0.10"',
        agents=["A"],
        each=f"count = {count}",
        clock=clock,
        model={"concurrency": 100},
    )
    say(home, "all", "Wake up.")
    if clock == "virtual":
        with pytest.raises(Failure, match=r"total_cap of \$0\.10 is reached"):
            run(home, "1h")
    else:
        run(home, "3s")
    calls = table(home, "calls")
    assert min(call["reserved_micro_usd"] for call in calls) > 33_334
    assert most[0] == 2 < len(calls)
    assert server.billed_micro_usd == spent(home) <= 100_000
    assert all(agent["alive"] for agent in status(home).values())


@pytest.mark.parametrize("cap", ["daily_cap", "agent_daily_cap"])
def test_a_daily_cap_holds_for_a_real_day_and_lifts_with_the_next(tmp_path, server, cap):
    home = paid_home(tmp_path, server, f'total_cap = 50\n{cap} = "0.06"', agents=["Ada"])
    totals = []
    for wall_days in (0, 0, 1):
        with pytest.raises(Failure, match=rf"{cap} of \$0\.06 is reached"):
            anyio.run(
                partial(run_async, home, "30d", now=lambda d=wall_days: system_time() + d * DAY)
            )
        totals.append(spent(home))
    assert 0 < totals[0] == totals[1] <= 60_000
    assert 0 < totals[2] - totals[1] <= 60_000
    assert len(alerts(home)) == 2


def test_a_wake_cap_shortens_a_wake_or_says_that_it_is_too_low(tmp_path, server):
    home = paid_home(tmp_path, server, 'total_cap = 50\nwake_cap = "0.03"', agents=["Ada"])
    run(home, "5h")
    assert status(home)["Ada"]["wakes"] == 3
    assert (
        max(call["reserved_micro_usd"] for call in table(home, "calls", process="wake")) <= 30_000
    )
    edit_config(home, '"0.03"', '"0.001"')
    with pytest.raises(Failure, match="wake_cap"):
        run(home, "5h")


def test_a_bill_above_the_reservation_is_flagged_and_not_the_agents(tmp_path):
    home = small_home(tmp_path, agents=["Ada"], budget='seed = "0.5"')
    run(home, "1h", lambda _: replace(calling(sleep()), usage=Usage(1_000_000, 0)))
    [call] = table(home, "calls")
    assert call["agent_micro_usd"] == call["reserved_micro_usd"] < call["micro_usd"] == 1_000_000
    assert "above its reservation" in alerts(home)[0]


def test_retry_after_holds_back_every_agent_on_the_provider(tmp_path, server):
    times = []
    server.script = lambda prompt: times.append(time.monotonic()) or sensible(prompt)
    server.retry_after = 1
    server.next_faults.append("busy")
    home = paid_home(tmp_path, server, model={"concurrency": 1, "patience": "5s"})
    say(home, "all", "Wake up.")
    began = time.monotonic()
    run(home, "1m")
    assert min(times[-2:]) - began >= 1
    assert sorted(call["outcome"] for call in table(home, "calls")) == ["ok", "ok", "retry_later"]


def test_a_provider_that_keeps_failing_is_probed_rarely_and_agents_resume(tmp_path, server):
    server.faults = {"down": 1}
    quick = 'heartbeat = "300ms"'
    home = paid_home(
        tmp_path,
        server,
        "daily_upkeep = 99\ntotal_cap = 9",
        each=quick,
        clock="real",
        model={"patience": "100ms"},
    )

    async def mend_during_the_outage():
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(run_async, home, "2m")
            while not alerts(home) if (home / "agents").exists() else True:
                await anyio.sleep(0.05)
            failed = len(server.exchanges)
            await anyio.sleep(1)
            assert len(server.exchanges) - failed <= 3
            server.faults = {}
            while not all(agent["wakes"] for agent in status(home).values()):
                await anyio.sleep(0.05)
            await anyio.to_thread.run_sync(homes.submit, home, "halt", {"sent": system_time()})

    anyio.run(mend_during_the_outage)
    assert len([alert for alert in alerts(home) if "keeps failing" in alert]) == 1
    assert spent(home, outcome="retry_later") == 0


@pytest.mark.parametrize(
    ("fault", "said"), [("no_money", "out of money"), ("down", "keeps failing")]
)
def test_a_virtual_society_that_is_blocked_exits_1_and_says_why(tmp_path, server, fault, said):
    server.faults = {fault: 1}
    home = paid_home(tmp_path, server)
    assert said in society("run", home, "--for", "30d", status=1).stderr
    assert [agent["balance_micro_usd"] for agent in status(home).values()] == [10_000_000] * 2


def test_cut_replies_are_no_outage(tmp_path, server):
    server.faults = {"cut": 1}
    home = paid_home(tmp_path, server, agents=["Ada"])
    run(home, "20h")
    assert len(table(home, "calls", outcome="cut")) == 2 * 10
    [alert] = [alert for alert in alerts(home) if "From now on" not in alert]
    assert "last 3 wakes failed" in alert
    assert "max_output_tokens" in alert


def test_a_fallback_takes_over_during_an_outage(tmp_path, server):
    server.faults = {"no_money": 1}
    home = paid_home(tmp_path, server, model={"fallback": "rules", "patience": "1h"})
    run(home, "1d")
    assert [agent["wakes"] for agent in status(home).values()] == [12, 12]
    assert len(table(home, "calls", model="m")) == len(alerts(home)) == 1
    assert len(table(home, "dreams")) == 2


def test_a_model_with_no_price_is_refused_before_any_call(tmp_path, server):
    unpriced = f'[models.m]\nbase_url = "{server.table()["base_url"]}"\nmodel = "mystery"'
    home = small_home(tmp_path, model="m", budget="total_cap = 1", more=unpriced)
    with pytest.raises(BadInput, match="no known price"):
        run(home, "1h")
    assert server.exchanges == server.rejections == []


def test_incomes_that_would_pass_a_cap_are_warned_of(tmp_path, server):
    planned = '[[events]]\nat = "14d"\nset = { budget.daily_income = "15" }'
    home = paid_home(tmp_path, server, "total_cap = 9000\ndaily_cap = 20", planned)
    log = [json.loads(line) for line in society("run", home, "--for", "1s").stdout.splitlines()]
    [warning] = [line["text"] for line in log if line["level"] == "warning"]
    assert "$30.00 a day, which would pass daily_cap of $20.00" in warning


@pytest.mark.parametrize("mind", ["", "[play]\nenabled = true\n"], ids=["usual", "at play"])
def test_nobody_dies_of_a_fallback_that_costs_too_much(tmp_path, server, mind):
    server.faults = {"no_money": 1}
    dear = '[models.dear]\nprovider = "rules"\ninput_price = 5000\noutput_price = 5000'
    home = paid_home(
        tmp_path, server, more=mind + dear, model={"fallback": "dear", "patience": "1h"}
    )
    with pytest.raises(Failure, match="dear, costs too much"):
        run(home, "1d")
    assert all(agent["alive"] for agent in status(home).values())


def test_a_wake_that_meets_an_outage_halfway_is_not_paid_for_at_every_probe(tmp_path, server):
    server.script = lambda _: Answer(calls=[("read_file", {"path": "."})])
    server.next_faults.extend([None, "no_money"])
    home = paid_home(tmp_path, server, agents=["Ada"], clock="real", model={"patience": "100ms"})
    run(home, "3s")
    assert [call["outcome"] for call in table(home, "calls")] == ["ok", "no_money"]


def test_the_caps_leave_room_for_a_provider_that_overbills(tmp_path, server):
    home = paid_home(tmp_path, server, 'total_cap = "1"', agents=["Ada"])
    with pytest.raises(Failure, match="total_cap"):
        run(home, "2d", lambda _: replace(calling(sleep()), usage=Usage(100, 30_000)))
    assert spent(home) == 2 * 450_300


def test_one_model_of_a_provider_can_be_out_alone_and_a_new_cause_is_told(tmp_path, server):
    def script(request):
        if request.purpose == "dream":
            raise ModelError(Fault.NOT_ALLOWED, "not with this key")

    cheap = f'{server.toml("cheap", patience="1h")}\n[dreams]\nmodel = "cheap"'
    home = paid_home(tmp_path, server, more=cheap, model={"patience": "1h"})
    with pytest.raises(Failure, match="cheap does not let this key"):
        run(home, "9d", script)
    for fault in ("bad_key", "no_money"):
        server.faults = {fault: 1}
        with pytest.raises(Failure):
            run(home, "1d")
    causes = ["does not let this key", "refuses the key", "out of money"]
    assert [cause in alert for cause, alert in zip(causes, alerts(home), strict=True)] == [True] * 3
    assert table(home, "events", kind="recovery") == []


def test_a_reply_with_no_usage_is_booked_at_its_reservation_with_one_alert(tmp_path, server):
    home = paid_home(tmp_path, server, agents=["Ada"])
    run(home, "5h", lambda _: replace(calling(sleep()), usage=None))
    assert all(call["micro_usd"] == call["reserved_micro_usd"] for call in table(home, "calls"))
    assert ["reports no usage" in alert for alert in alerts(home)] == [True]


def test_the_forecast_follows_a_corrected_price_and_a_planned_change_of_model(tmp_path):
    priced = '[models.m]\nprovider = "rules"\ninput_price = 1\noutput_price = 5'
    home = small_home(tmp_path, agents=["Ada"], model="m", budget="total_cap = 99", more=priced)
    run(home, "2d")
    before = forecast(home, 100)
    edit_config(home, "= 1\noutput_price = 5", "= 100\noutput_price = 500")
    key = "likely_nominal_micro_usd_per_day"
    assert forecast(home, 100)[key] == pytest.approx(100 * before[key], rel=0.01)
    planned = '[[events]]\nat = "3d"\nset.model = "anthropic:claude-sonnet-4-5"'
    edit_config(home, "[[agents]]", f"{planned}\n[[agents]]")
    found = forecast(home, 100)
    assert found["likely_real_micro_usd_per_day"] == 0 < found["later_real_micro_usd_per_day"]


@pytest.mark.island
def test_a_trials_paid_calls_count_toward_the_homes_caps(tmp_path, server):
    server.script = lambda _: Answer("I look around.")
    home = paid_home(tmp_path, server, 'total_cap = "0.12"', agents=["Ada"])
    edit_config(home, "[society]", '[society]\nworld = "island"')
    society("goal", home, "Ada", "tallest-tower", "--for", "30s")
    first = server.billed_micro_usd
    assert json.loads(society("spend", home, "--json").stdout)["real"]["micro_usd"] == first > 0
    assert "total_cap" in society("goal", home, "Ada", "tallest-tower", status=1).stderr
    assert first < server.billed_micro_usd <= 120_000
