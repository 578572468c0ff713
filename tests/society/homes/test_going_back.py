"""A restore, a fork or a copy is never looser than the home that it came from."""

import shutil

import pytest

from habitat import config_file
from habitat.agent import contacts
from habitat.approvals import permits
from habitat.errors import Failure
from habitat.home import homes
from habitat.money.caps import real_spend
from habitat.store import inputs
from society.homes.backups import stricter
from society.homes.backups.backup import back_up
from society.homes.backups.restore import restore
from society.homes.fork import fork, moment
from society.lab.replay.replaying import replay
from tests.habitat.approvals.asking import GIFT, answer, doing, outcomes
from tests.homes import edit_config, run, small_home, status
from tests.society.features.mcp import test_wake as mcp
from tests.society.lab.histories import command, tamper

WORM, FLY = (("pond__fish", {"bait": bait}) for bait in ("worm", "fly"))


@pytest.fixture(autouse=True)
def token(monkeypatch):
    monkeypatch.setenv("POND_TOKEN", mcp.TOKEN)


def sent(home):
    with homes.snapshot(home) as db:
        return db.value("SELECT count(*) FROM inputs WHERE kind = 'mcp'")


def test_an_outside_act_of_the_lost_days_waits_for_a_yes_in_any_words(tmp_path):
    home = mcp.home_with(tmp_path / "home", ["pond"])
    run(home, "10m", doing())
    made = back_up(home).file
    run(home, "3h", doing(WORM))
    fork(home, branch := tmp_path / "branch", at=moment(home, "10m"), live=True)
    for _ in range(2):  # The second has no act to see, only what the first has kept.
        assert "wait for a yes: Ada" in restore(home, made).notes[0]
    for each in (home, branch):
        run(each, "3h", doing(FLY))
        assert (sent(each), outcomes(each)) == (0, ["waiting"])

    run(home, "1d", doing())
    run(home, "3h", doing(FLY, WORM))
    assert (sent(home), outcomes(home)) == (1, ["waiting"] * 2)
    answer(home, "yes", 2)
    run(home, "3h", doing())
    assert sent(home) == 2
    assert replay(home).difference is None


def test_with_no_store_to_ask_every_outside_act_waits(tmp_path):
    home, new = mcp.home_with(tmp_path / "home", ["pond"]), tmp_path / "new"
    run(home, "10m", doing())
    restore(new, back_up(home).file)
    run(new, "3h", doing(WORM))
    assert (sent(new), outcomes(new)) == (0, ["waiting"])


def test_a_yes_is_used_once_whatever_is_copied_or_put_back(tmp_path):
    held = 'approvals = { tools = ["pond"] }'
    home = mcp.home_with(tmp_path / "home", ["pond"], agent=held)
    run(home, "30m", doing(WORM))
    answer(home, "always", 1)
    copy, old = shutil.copytree(home, tmp_path / "copy"), (home / "society.db").read_bytes()
    back_up(home)
    restore(home)  # It was still unused, so it stays.
    for each, times in ((copy, 0), (home, 2)):
        run(each, "3h", doing(FLY))
        assert sent(each) == times
    assert replay(copy).difference is None

    for file in home.glob("society.db*"):
        file.unlink()
    (home / "society.db").write_bytes(old)
    run(home, "3h", doing())
    assert sent(home) == 0


def test_a_yes_that_still_waits_to_be_applied_is_used_once_too(tmp_path):
    home = mcp.home_with(tmp_path / "home", ["pond"], agent='approvals = { tools = ["pond"] }')
    run(home, "30m", doing(WORM))
    inputs.append(home, "answer", {"numbers": [1], "outcome": "yes", "note": ""})
    copy, old = shutil.copytree(home, tmp_path / "copy"), (home / "society.db").read_bytes()
    for each, times in ((copy, 0), (home, 1)):
        run(each, "3h", doing())
        assert sent(each) == times
    assert replay(copy).difference is None
    answer(copy, "yes", 1)
    run(copy, "3h", doing())
    assert sent(copy) == 1

    for file in home.glob("society.db*"):
        file.unlink()
    (home / "society.db").write_bytes(old)
    run(home, "3h", doing())
    assert (sent(home), outcomes(home)) == (0, ["waiting"])


def test_blocks_refusals_and_removals_outlast_a_restore_and_what_was_raised_does_not(tmp_path):
    home = small_home(tmp_path / "home", more='[approvals]\ntools = ["give"]')
    run(home, "1h", doing(GIFT))
    then = {"kim": "trusted", "lee": "trusted", "max": "blocked"}
    now = {"kim": "blocked", "lee": None, "max": "trusted", "new": "suspect"}

    def rate(levels):
        for name, level in levels.items():
            rating = {"agents": ["Ada"], "contact": f"commons:{name}", "level": level, "why": ""}
            homes.submit(home, "trust", rating)

    rate(then)
    back_up(home)
    rate(now)
    answer(home, "no", 1)
    config = config_file.load(home).text
    (home / "society.toml").write_text(config[: config.rindex("[[agents]]")])
    with homes.at_rest(home):
        pass
    tamper(home, "ALTER TABLE channel_marks RENAME TO spoilt")
    restore(home)
    with homes.snapshot(home) as db:
        levels = [
            contacts.standing(db, config_file.load(home), "Ada", f"commons:{n}").level for n in now
        ]
        assert permits.in_force(db) == []
    assert levels == ["blocked", "stranger", "blocked", "suspect"]
    assert (outcomes(home), status(home)["Bo"]["paused"]) == (["no"], True)


def test_a_cap_that_was_lowered_stays_low_and_one_that_was_raised_goes_back(tmp_path):
    home = small_home(tmp_path / "home", budget="daily_cap = 5 # Mine.\ntotal_cap = 50")
    run(home, "1m")
    back_up(home)
    edit_config(home, "daily_cap = 5 ", 'daily_cap = "0.125" ')
    edit_config(home, "total_cap = 50", "total_cap = 500")
    assert restore(home).notes[-1].endswith("kept so: budget.daily_cap.")
    with homes.snapshot(home) as db:
        config = homes.config_of(db, home)
    assert (config.caps.daily, config.caps.total) == (125_000, 50_000_000)
    assert "# Mine." in config_file.load(home).text


THEN = """
[approvals]
tools = ["give"]
[trust]
guard = false
harmless = ["mail"]
levels = { "discord:1" = "trusted", feed = "blocked" }
[scripts]
enabled = true
[mcp.mail]
command = ["true"]
[feeds.news]
url = "http://127.0.0.1/news.xml"
[channels.discord]
operators = [1, 2]
[[agents]]
name = "Ada"
count = 2
mcp = ["mail"]
heartbeat = "1h"
"""
NOW = """
[approvals]
tools = ["post"]
locked = ["SOUL"]
[trust]
levels = { "discord:2" = "blocked" }
[mcp.mail]
command = ["true"]
[channels.discord]
operators = [2, 3]
trust = "suspect"
[[agents]]
name = "Ada"
count = 2
mcp = ["mail.read"]
budget = { daily_cap = 1 }
wake = { tools = ["note"] }
"""


def test_each_guard_of_the_config_is_the_stricter_of_then_and_now():
    then, now = config_file.parse(THEN), config_file.parse(NOW)
    assert stricter.tightened(then, then, then.agents) == (then, [])
    merged, _ = stricter.tightened(then, now, now.agents)
    ada, discord = merged.agents["Ada-2"], merged.file.channels["discord"]
    assert (ada.approvals.tools, ada.approvals.locked) == (("give", "post"), ("SOUL.md",))
    assert ada.trust.levels == {"discord:1": "stranger", "discord:2": "blocked", "feed": "blocked"}
    assert (ada.trust.guard, ada.scripts.enabled, merged.file.feeds) == (True, False, {})
    assert (ada.mcp, ada.wake.tools, ada.budget.agent_daily_cap) == (
        ("mail.read",),
        ("note",),
        10**6,
    )
    assert ada.trust.harmless == ()
    assert (discord.operators, discord.trust) == (("2",), "suspect")
    assert ada.heartbeat == then.agents["Ada-2"].heartbeat
    assert stricter.tightened(merged, now, now.agents)[1] == []


def test_a_fork_has_no_real_money_until_it_is_given_some(tmp_path, server):
    more = f"{server.toml('m')}\n[learning]\nenabled = false"
    home = small_home(
        tmp_path / "home", model="m", budget="total_cap = 9", more=more, agents=["Ada"]
    )
    run(home, "5h")
    billed = server.billed_micro_usd
    for name, words in (("now", []), ("then", ["--at", "1h"])):
        assert "no real money" in command("fork", home, tmp_path / name, *words)
        with pytest.raises(Failure, match="total_cap"):
            run(tmp_path / name, "5h")
    assert server.billed_micro_usd == billed

    command("fork", home, given := tmp_path / "given", "--set", "Budget.Total-Cap=9")
    run(given, "3h")
    with homes.snapshot(given) as db:
        assert real_spend(db) == server.billed_micro_usd > billed
