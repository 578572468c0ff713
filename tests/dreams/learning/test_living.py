"""All the processes together, on the baseline."""

from statistics import mean

import pytest

from tests.dreams.learning.lives import PROCESSES, home_with, rows
from tests.homes import prompts, run, small_home, table

INCOME = 'daily_income = "1"'
LEARNT = ("episodes", "lessons", "policy_rules", "rule_marks", "suggestions", "remarks", "drives")


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    home = small_home(tmp_path_factory.mktemp("season"), agents=("Ada",), budget=INCOME)
    run(home, "90d")
    return home


def test_over_90_days_policy_changes_and_stays_within_its_size(season):
    versions = table(season, "selves", agent="Ada", file="POLICY.md")
    assert sum(source.startswith("suggestion:") for v in versions for source in v["sources"]) > 10
    assert max(len(version["text"].strip()) for version in versions) <= 1_200
    adopted = rows(season, "SELECT DISTINCT kind FROM suggestions WHERE outcome = 'adopted'")
    assert {"add", "merge", "strengthen", "edit"} <= {kind for (kind,) in adopted}


def test_over_90_days_no_lesson_is_proposed_before_it_has_recurred(season):
    seen = rows(
        season,
        "SELECT (SELECT count(*) FROM episodes e WHERE 'lesson:' || lesson = subject"
        " AND e.txn < s.txn) FROM suggestions s WHERE subject LIKE 'lesson:%'",
    )
    assert min(seen) == (3,)
    assert rows(season, "SELECT lesson FROM episodes GROUP BY lesson HAVING count(*) = 1")


def test_over_90_days_prompts_do_not_grow_and_support_stays_cheap(season):
    sizes = [call["input_tokens"] for call in table(season, "calls", agent="Ada", process="wake")]
    assert mean(sizes[-120:]) <= 1.2 * mean(sizes[120:240])  # The first days fill it.
    spent = dict(rows(season, "SELECT process, sum(agent_micro_usd) FROM calls GROUP BY 1"))
    assert spent.keys() >= set(PROCESSES) - {"homeostat"}
    assert 1 - spent["wake"] / sum(spent.values()) < 0.35


def test_stops_on_the_way_change_nothing(tmp_path):
    whole, broken = (
        home_with(
            tmp_path / name,
            *PROCESSES,
            learning='insight_every = "2d"\nwait = "7h"',
            agents=("Ada", "Bo"),
        )
        for name in ("whole", "broken")
    )
    run(whole, "6d")
    for length in ("31h", "23h", "1d", "66h"):
        run(broken, length)
    for name in ("journal", "calls", "pulses", "selves", "transcripts", "suggestions", "drives"):
        assert table(whole, name) == table(broken, name), name
    for name in LEARNT:
        select = f"SELECT id, time FROM {name}"
        assert rows(whole, select) == rows(broken, select) != []


def test_switched_off_it_leaves_no_trace(tmp_path):
    home = small_home(tmp_path, more="[learning]\nenabled = false")
    run(home, "3d")
    assert all(rows(home, f"SELECT * FROM {name}") == [] for name in LEARNT)
    assert not {pulse["actor"] for pulse in table(home, "pulses")} & {*PROCESSES, "review"}
    assert "adopt" not in str(table(home, "transcripts", process="wake")[-1]["request"])
    assert "How you feel" not in prompts(home, "Ada")[-1]
