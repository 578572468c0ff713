from itertools import accumulate

import anyio
import pytest

from actors.real_clock import system_time
from actors.time import DAY, HOUR
from habitat.home import homes, integrity
from habitat.model.protocol import Fault, ModelError
from society.runtime import presets
from tests.homes import edit_config, run, run_async, small_home, status, table


def rows(home, kind, agent="Ada"):
    return [
        (row["time"], row["micro_usd"]) for row in table(home, "ledger", agent=agent, kind=kind)
    ]


def test_income_and_upkeep_fall_at_each_local_midnight(tmp_path):
    home = small_home(tmp_path, budget='daily_income = "$2"\ndaily_upkeep = 0.5')
    edit_config(
        home, "[society]", '[society]\ntimezone = "Europe/Berlin"\nstart = 2026-03-27T08:00:00Z'
    )
    run(home, "3d")
    midnights = ["2026-03-27T23:00:00Z", "2026-03-28T23:00:00Z", "2026-03-29T22:00:00Z"]
    assert rows(home, "income") == [(time, 2_000_000) for time in midnights]
    assert rows(home, "fee") == [(time, -500_000) for time in midnights]


def test_in_survival_agents_die_when_their_money_ends_and_none_below_zero(tmp_path):
    presets.write(tmp_path, "survival", model="rules")
    edit_config(tmp_path, "[budget]", '[memory]\nembedder = "none"\n[budget]')
    run(tmp_path, "30d")
    for name, agent in status(tmp_path).items():
        ledger = table(tmp_path, "ledger", agent=name)
        balances = list(accumulate(row["micro_usd"] for row in ledger))
        assert not agent["alive"]
        assert min(balances) >= 0
        assert balances[-1] == agent["balance_micro_usd"] < 20_000
        assert ledger[-1]["time"] <= agent["died"]
    assert len(table(tmp_path, "events", kind="death")) == 4
    assert table(tmp_path, "events", kind="thrift") == []
    assert integrity.problems(tmp_path) == []


def test_thrift_shortens_a_poor_agents_wakes_and_is_logged(tmp_path):
    budgets = {"on": 'seed = "0.05"', "off": 'seed = "0.05"\nthrift = false'}
    on, off = (small_home(tmp_path / k, agents=["Ada"], budget=b) for k, b in budgets.items())
    for home in (on, off):
        run(home, "5d")
    replies = {
        home: {
            row["request"]["max_output_tokens"]
            for row in table(home, "transcripts", process="wake")
        }
        for home in (on, off)
    }
    assert replies == {on: {750, 375}, off: {1_500}}
    assert status(on)["Ada"]["wakes"] > status(off)["Ada"]["wakes"]
    assert "to save money" in table(on, "events", kind="thrift")[0]["text"]


def test_income_never_revives_the_dead_but_the_operator_may(tmp_path):
    planned = '[[events]]\nat = "12h"\nfund = "5"'
    home = small_home(tmp_path, budget='seed = 0\ndaily_income = "1"', more=planned)
    run(home, "2d")
    assert table(home, "ledger") == []
    assert "revived" in homes.submit(home, "fund", {"agents": ["Ada"], "micro_usd": 1_000_000})
    run(home, "1d")
    assert [agent["alive"] for agent in status(home).values()] == [True, False]
    assert table(home, "journal")[0]["trigger"] == "revival"
    assert len(rows(home, "income")) == 1


def test_a_paused_agent_neither_thinks_nor_pays_upkeep(tmp_path):
    home = small_home(tmp_path, budget='seed = "1"\ndaily_upkeep = "0.6"')
    homes.submit(home, "pause", {"agents": ["Ada"]})
    run(home, "3d")
    assert status(home)["Ada"]["balance_micro_usd"] == 1_000_000
    assert (status(home)["Bo"]["alive"], status(home)["Bo"]["balance_micro_usd"]) == (False, 0)
    homes.submit(home, "resume", {"agents": ["all"]})
    run(home, "1h")
    assert status(home)["Ada"]["wakes"] == 1


def refusing(request):
    raise ModelError(Fault.NO_MONEY, "The account is empty.")


@pytest.mark.parametrize(
    ("sittings", "is_alive"),
    [
        ([(23, None), (24, None)], False),
        ([(23, refusing), (24, refusing)], True),
        ([(20, refusing), (22, None), (24, None)], True),
        ([(20, refusing), (22, None), (24, None), (47, None), (48, None)], False),
        ([(20, None), (30, None)], True),
    ],
    ids=["no outage", "a start within one", "one that day", "one the day before", "no daemon"],
)
def test_upkeep_kills_nobody_for_a_day_that_an_outage_took(tmp_path, sittings, is_alive):
    budget, more = 'seed = "1"\ndaily_upkeep = "2"', "[dreams]\nenabled = false"
    home = small_home(tmp_path, agents=["Ada"], clock="real", budget=budget, more=more)
    for hour, script in sittings:
        ahead = hour * HOUR - system_time() % DAY
        anyio.run(run_async, home, "300ms", script, lambda ahead=ahead: system_time() + ahead)
    assert status(home)["Ada"]["alive"] == is_alive
