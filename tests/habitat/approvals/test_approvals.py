import json

import pytest

from actors.time import HOUR
from habitat.approvals import petitions
from habitat.errors import BadInput
from habitat.home import homes
from habitat.model.protocol import Reply
from society.features.embodiment import trial
from society.homes.fork import fork
from tests.habitat.approvals.asking import GIFT, answer, doing, inbox, outcomes
from tests.habitat.sandbox.running import require_sandbox
from tests.homes import (
    edit_config,
    on_wakes,
    prompts,
    run,
    running,
    small_home,
    society,
    status,
    table,
    wait_until,
)


@pytest.fixture
def home(tmp_path):
    return small_home(tmp_path / "home", more='[approvals]\ntools = ["give"]')


def gifts(home):
    return [row["micro_usd"] for row in table(home, "ledger", agent="Bo", kind="transfer")]


def results(home, tool):
    return [row["result"] for row in table(home, "actions", tool=tool)]


def test_waiting_blocks_nothing(home):
    run(home, "9h", doing(GIFT, ("note", {"to": "Bo", "text": "Soon."})))
    assert (gifts(home), outcomes(home)) == ([], ["waiting"])
    assert len(table(home, "messages", recipient="Bo")) == 1
    assert status(home)["Ada"]["wakes"] == 5
    assert "waiting for the operator\n- no. 1, the call give" in prompts(home, "Ada")[-1]


def test_a_yes_covers_exactly_the_act_shown(home):
    run(home, "1h", doing(GIFT))
    assert 'to = "Bo"\n    usd = 1.5' in society("inbox", home).stdout
    society("inbox", home, 1, "--yes")
    run(home, "1d", doing(("give", {"to": "Bo", "usd": 5}), GIFT))
    assert gifts(home) == [1_500_000]
    assert outcomes(home) == ["yes", "waiting", "waiting"]
    assert table(home, "journal", agent="Ada")[1]["trigger"] == "answer"
    assert "petition:1" in table(home, "journal", agent="Ada")[1]["sources"]


def test_a_yes_outlasts_a_wake_that_fails(home):
    run(home, "1h", doing(GIFT))
    answer(home, "yes", 1)
    run(home, "1h", on_wakes(lambda _: Reply()))
    assert gifts(home) == []
    run(home, "1d", doing())
    assert gifts(home) == [1_500_000]


def test_a_standing_grant_holds_for_one_agent_until_it_is_revoked(home):
    run(home, "1h", doing(GIFT))
    answer(home, "always", 1)
    run(home, "3h", doing(("give", {"to": "Bo", "usd": 2})))
    run(home, "3h", doing(("give", {"to": "Ada", "usd": 1}), agent="Bo"))
    assert "Ada, give: a standing grant" in society("inbox", home).stdout
    answer(home, "revoke", 1)
    run(home, "3h", doing(GIFT))
    assert gifts(home) == [1_500_000, 2_000_000]
    assert outcomes(home) == ["always", "waiting", "waiting"]


def test_a_yes_can_be_revoked_before_it_is_used(home):
    run(home, "1h", doing(GIFT))
    answer(home, "yes", 1)
    answer(home, "revoke", 1)
    run(home, "3h", doing())
    assert gifts(home) == []


def test_a_no_reaches_the_agent_with_its_reason(home):
    run(home, "1h", doing(GIFT))
    answer(home, "no", 1, note="Too much.")
    run(home, "1h", doing())
    assert gifts(home) == []
    assert 'Their note: "Too much."' in prompts(home, "Ada")[-1]
    with homes.snapshot(home) as db:
        [verdict] = petitions.verdicts(db, "Ada", 0)
        assert (verdict.approved, verdict.answer) == (False, "Too much.")
        assert petitions.verdicts(db, "Ada", verdict.ended) == []


def test_of_several_answers_all_are_applied_or_none(home):
    run(home, "1h", doing(GIFT))
    for missing in (2, 0, 10**30):
        with pytest.raises(BadInput, match=f"no no. {missing}"):
            answer(home, "yes", 1, missing)
    assert outcomes(home) == ["waiting"]
    answer(home, "no", 1, 1)
    with pytest.raises(BadInput, match="no longer waits"):
        answer(home, "yes", 1)


def test_asking_again_adds_nothing_and_the_inbox_is_bounded(home):
    others = [("give", {"to": "Bo", "usd": usd}) for usd in range(1, 7)]
    run(home, "1h", doing(GIFT, ("give", '{"usd": 9, "usd": 1.5, "to": "Bo"}'), *others))
    assert [json.loads(item["text"])["usd"] for item in inbox(home)] == [1.5, 1, 2, 3, 4]
    assert "5 of your acts already wait" in results(home, "give")[-1]


def test_a_petition_expires_or_is_withdrawn(home):
    edit_config(home, "[approvals]", '[approvals]\nexpire = "5h"')
    run(home, "1h", doing(GIFT, ("give", {"to": "Bo", "usd": 2})))
    run(home, "2h", doing(("withdraw", {"number": 1}), agent="Bo"))
    run(home, "4h", doing(("withdraw", {"number": 2})))
    assert outcomes(home) == ["expired", "withdrawn"]
    assert "It has expired" in prompts(home, "Ada")[-1]


def test_the_inbox_hides_nothing(home):
    edit_config(home, '"give"', '"NOTE"')
    text = "Hello\u202e\u200b\U000e0041\x1b[2K\nNo. 2  Bo asks " + "long " * 500 + "end"
    run(home, "1h", doing(("note", {"to": "Bo", "text": text})))
    shown = society("inbox", home).stdout
    assert r"Hello\u202e\u200b\U000e0041\u001b[2K\nNo. 2" in shown
    assert 'long end"' in shown


def test_a_misspelt_tool_raises_an_alert(home):
    edit_config(home, '"give"', '"giev", "wr*"')
    run(home, "5h", doing())
    [alert] = table(home, "events", kind="alert", agent="Ada")
    assert "'giev'" in alert["text"]
    assert "Did you mean 'give'?" in alert["text"]


def test_an_agent_whose_every_tool_is_held_can_still_sleep_and_ask(home):
    edit_config(home, '"give"', '"*"')
    run(home, "1h", doing(("request", {"what": "A calendar", "why": "To plan."})))
    assert [(item["kind"], item["subject"]) for item in inbox(home)] == [("request", "A calendar")]
    with pytest.raises(BadInput, match="cannot recur"):
        answer(home, "always", 1)
    assert "up to you" in answer(home, "yes", 1)


def test_what_is_switched_off_leaves_no_trace(tmp_path):
    home = small_home(tmp_path, more="[approvals]\nrequests = false")
    offered = set()
    run(home, "1h", lambda request: offered.update(spec.name for spec in request.tools))
    assert "sleep" in offered
    assert not offered & {"request", "withdraw", "vote", "wish"}
    assert "operator's yes" not in prompts(home, "Ada")[0]


@pytest.fixture
def scripting(tmp_path):
    require_sandbox()
    more = '[approvals]\ntools = "run_script"\n[scripts]\nenabled = true'
    home = small_home(tmp_path, more=more)
    written = ("write_file", {"path": "x.sh", "text": "echo seen"})
    run(home, "1h", doing(written, ("run_script", {"command": "bash x.sh"})))
    return home


def test_an_outside_act_is_made_once_even_if_its_wake_fails(scripting):
    answer(scripting, "yes", 1)
    run(scripting, "1h", on_wakes(lambda _: Reply()))
    run(scripting, "5h", doing())
    assert sum("seen" in result for result in results(scripting, "run_script")) == 1
    assert any("approved call of run_script was made" in p for p in prompts(scripting, "Ada"))


def test_a_yes_to_a_script_lapses_if_its_files_change(scripting):
    run(scripting, "2h", doing(("write_file", {"path": "x.sh", "text": "echo unseen"})))
    answer(scripting, "yes", 1)
    run(scripting, "3h", doing())
    assert len(results(scripting, "run_script")) == 1
    assert "have changed" in table(scripting, "events", kind="lapse")[0]["text"]


def test_a_running_daemon_takes_the_answer(tmp_path):
    more, each = '[approvals]\ntools = ["give"]', 'heartbeat = "1h"\nheartbeat_min = "1s"'
    home = small_home(tmp_path / "home", more=more, each=each, clock="real")
    run(home, "1s", doing(GIFT))
    with running(home):
        wait_until(lambda: homes.is_running(home))
        assert "made when Ada next wakes" in society("inbox", home, 1, "--yes").stdout
        assert wait_until(lambda: gifts(home))[0] == 1_500_000


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--yes"], "Say which"), ([1, "--yes", "--no"], "contradict"), ([7], "no no. 7")],
)
def test_a_muddled_command_is_refused(home, flags, message):
    assert message in society("inbox", home, *flags, status=2).stderr


def test_a_trial_does_not_use_a_yes_that_its_original_will(tmp_path):
    home = small_home(tmp_path / "home", more='[approvals]\ntools = ["give"]')
    run(home, "30m", doing(GIFT))
    answer(home, "yes", 1)
    fork(home, copy := tmp_path / "copy")
    homes.submit(copy, trial.INPUT, {"agent": "Ada", "request": "Build.", "length": HOUR})
    for each in (home, copy):
        run(each, "30m", doing())
        assert len(table(each, "wakes", agent="Ada")) > 1
    assert (len(gifts(home)) > 0, gifts(copy)) == (True, [])
