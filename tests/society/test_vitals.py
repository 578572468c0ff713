import re

import pytest

from tests.homes import prompts, run, say, small_home, status


def poor_home(folder):
    return small_home(folder, agents=["Ada"], each='heartbeat = "2h"\nbudget = { seed = "0.10" }')


def days_left(home):
    return status(home)["Ada"]["days_left"]


def test_the_days_left_between_wakes_are_those_that_the_next_wake_is_told(tmp_path):
    home = poor_home(tmp_path)
    run(home, "125m")
    just_after_a_wake = days_left(home)
    run(home, "110m")
    say(home, "Ada", "Good morning.")
    assert days_left(home) == just_after_a_wake
    run(home, "1m")
    told = re.search(r"enough for ([\d.]+) days", prompts(home, "Ada")[-1])
    assert float(told[1]) == pytest.approx(just_after_a_wake, rel=0.1)


def test_status_gives_the_daily_figures_from_which_the_days_left_follow(tmp_path):
    budget = 'budget = { seed = "1", daily_income = "0.20", daily_upkeep = "0.25" }'
    home = small_home(tmp_path, agents=["Ada"], each=budget)
    run(home, "5h")
    ada = status(home)["Ada"]
    assert (ada["income_micro_usd"], ada["earnings_micro_usd"]) == (200_000, 0)
    assert ada["burn_micro_usd"] > 250_000
    loss = ada["burn_micro_usd"] - 200_000
    assert ada["days_left"] == round(ada["balance_micro_usd"] / loss, 2)
