"""Bounties, from posting to payment or return."""

import json

import pytest
from typer.testing import CliRunner

from habitat.errors import BadInput
from habitat.home import integrity
from society.cli import build
from society.lab.replay.replaying import replay
from tests.homes import prompts, run, small_home, table
from tests.strangers import acting, results

CLAIM = ("claim_bounty", {"bounty": 1, "work": "Here is a verse."})


def board(path, more="", **rest):
    return small_home(path, more=f"[earning]\nbounties = true\n{more}", budget="seed = 5", **rest)


def bounty(verb, home, *words):
    arguments = ["bounty", verb, str(home), *words]
    return CliRunner().invoke(build(), arguments, catch_exceptions=False).stdout


def post(usd):
    return "post_bounty", {"task": "Write a verse.", "usd": usd}


def settle(verdict, **rest):
    return "settle_bounty", {"bounty": 1, "verdict": verdict, **rest}


def moved(home):
    rows = (row for row in table(home, "ledger") if row["memo"].startswith("bounty:"))
    return [(row["agent"], row["kind"], row["micro_usd"]) for row in rows]


def test_the_operators_bounty_is_paid_once_on_acceptance(tmp_path):
    home = board(tmp_path)
    assert "holds $2.00" in bounty("post", home, "$2", "Write a verse.")
    with pytest.raises(BadInput, match="no claim"):
        bounty("accept", home, "1", "Ada")
    run(home, "1h", acting(CLAIM))
    assert "No. 1, $2.00 from the operator" in prompts(home, "Ada")[0]
    bounty("reject", home, "1", "ada", "--why", "It does not scan.")
    run(home, "2h", acting(CLAIM))
    assert "It does not scan." in prompts(home, "Ada")[-1]
    [listed] = json.loads(bounty("list", home, "--json"))
    assert [claim["agent"] for claim in listed["claims"]] == ["Ada"]
    assert moved(home) == []
    assert bounty("accept", home, "1", "Ada") == "Paid $2.00 to Ada.\n"
    with pytest.raises(BadInput, match="is open"):
        bounty("accept", home, "1", "Ada")
    assert moved(home) == [("Ada", "earning", 2_000_000)]
    assert integrity.problems(home) == []


def test_a_peers_bounty_is_held_in_escrow_and_only_its_poster_settles_it(tmp_path):
    home = board(tmp_path)
    run(home, "1h", acting(post(3), post(3), ("give", {"to": "Bo", "usd": 3})))
    assert moved(home) == [("Ada", "transfer", -3_000_000)]
    assert "You have only" in results(home, "post_bounty")[1]
    assert integrity.problems(home) == []
    run(home, "2h", acting(CLAIM, settle("accept", peer="Bo"), agent="Bo"))
    assert results(home, "settle_bounty") == ["Only its poster can settle a bounty."]
    run(home, "2h", acting(CLAIM, settle("accept"), settle("cancel")))
    assert results(home, "claim_bounty")[-1] == "That bounty is your own."
    assert moved(home)[1:] == [("Bo", "earning", 3_000_000)]
    assert integrity.problems(home) == []
    assert replay(home).difference is None


def test_a_reward_goes_back_when_it_is_cancelled_or_its_time_is_up(tmp_path):
    home = board(tmp_path, 'bounty_lasts = "3h"')
    run(home, "1h", acting(post(1), post(2)))
    bounty("cancel", home, "2")
    run(home, "4h", acting(CLAIM, agent="Bo"))
    assert [amount for *_, amount in moved(home)] == [-1_000_000, -2_000_000, 2_000_000, 1_000_000]
    assert [each["outcome"] for each in table(home, "bounties")] == ["expired", "cancelled"]
    assert "Bounty no. 1 is expired, unpaid." in prompts(home, "Bo")[-1]
    assert integrity.problems(home) == []


def test_a_bounty_that_nobody_would_see_is_refused(tmp_path):
    with pytest.raises(BadInput, match="bounties = true"):
        bounty("post", small_home(tmp_path), "1", "Write a verse.")
