import io
import json
import signal

import pytest

from dreams.night import tonight
from habitat.errors import Failure
from habitat.home import homes, integrity
from habitat.store import export_tables
from habitat.store.declared import exports_of
from tests.homes import (
    calling,
    edit_config,
    on_wakes,
    prompts,
    run,
    running,
    sleep,
    society,
    status,
    table,
    wait_until,
    who,
    windowed_home,
)

QUICK = 'heartbeat = "1h"\nheartbeat_min = "200ms"'


def history(home):
    written = {}
    with homes.snapshot(home) as db:
        for name, found in exports_of(db).items():
            export_tables.write_json_lines(found, db, out := io.StringIO())
            written[name] = out.getvalue()
    files = (path for path in (home / "agents").rglob("*") if path.is_file())
    return written | {str(path.relative_to(home)): path.read_text() for path in files}


def test_clean_stops_do_not_change_the_history(tmp_path):
    options = {
        "agents": ("Ada", "Bo", "Cy"),
        "budget": 'seed = "0.08"\ndaily_income = "0.01"\ndaily_upkeep = "0.002"',
        "more": '[[events]]\nat = "30h"\nsay = "Hello."\nset = { heartbeat = "1h" }',
    }
    whole, broken, other = (
        windowed_home(tmp_path / n, **options) for n in ("whole", "broken", "other")
    )
    run(whole, "6d")
    # In the middle of a call, at an event, among the night's jobs, and at midnight.
    for length in ("5s", "22h29m58s", "1m57s", "2m", "7h26m", "10h", "104h"):
        run(broken, length)
    edit_config(other, "[society]", "[society]\nseed = 2")
    run(other, "6d")
    assert table(whole, "events", kind="death")
    assert history(broken) == history(whole)
    assert history(other)["journal"] != history(whole)["journal"]


def test_one_agents_crashes_never_stop_another(tmp_path):
    home = windowed_home(tmp_path)

    def script(request):
        if who(request) == "Ada":
            raise RuntimeError("a fault in our own code")

    with pytest.raises(Failure, match="agents/Ada kept crashing"):
        run(home, "1d", script)
    assert [agent["wakes"] for agent in status(home).values()] == [0, 12]
    assert status(home)["Ada"]["balance_micro_usd"] == 10_000_000
    assert integrity.problems(home) == []
    run(home, "1h")
    assert status(home)["Ada"]["wakes"] == 1


def test_an_agent_lives_on_without_a_support_actor_that_keeps_crashing(tmp_path, monkeypatch):
    monkeypatch.setattr(tonight, "LAST_QUEUED", None)
    home = windowed_home(tmp_path, agents=["Ada"])
    with pytest.raises(Failure, match="agents/Ada/tonight kept crashing"):
        run(home, "2d")
    assert (status(home)["Ada"]["wakes"], len(table(home, "dreams"))) == (24, 2)


def test_a_wake_costs_on_day_ninety_what_it_did_on_day_ten(tmp_path):
    home = windowed_home(tmp_path, each='heartbeat = "8h"')
    run(home, "90d")
    calls = table(home, "calls", agent="Ada", process="wake")
    asked = [each["request"] for each in table(home, "transcripts", agent="Ada", process="wake")]
    # The length of its self is the agent's own choice.
    selves = [
        sum(
            len(part["text"])
            for part in each["system"]
            if part["section"] in ("identity", "policy")
        )
        // 4
        for each in asked
    ]
    tokens = [call["input_tokens"] - own for call, own in zip(calls, selves, strict=True)]
    assert sum(tokens[-30:]) < 1.1 * sum(tokens[30:60])


def test_a_real_society_is_run_from_a_second_terminal(tmp_path):
    home = windowed_home(tmp_path / "home", agents=["Ada"], each=QUICK, clock="real")
    with running(home) as daemon:
        wait_until(lambda: (home / "agents/Ada/journal.jsonl").exists())
        assert "already running" in society("run", home, status=1).stderr
        (home / "agents/Ada/SOUL.md").write_text("I was edited.")
        society("fund", home, "ada", "$2.50")
        society("say", home, "Ada", "Think", "about", "herons.")
        wait_until(lambda: len(table(home, "journal")) == 2)
        assert all(
            t in prompts(home, "Ada")[1] for t in ("I was edited.", "herons", "gave you $2.50")
        )
        society("pause", home)
        society("say", home, "all", "Are you asleep?")
        found = json.loads(society("status", home, "--json").stdout)
        assert (found["running"], found["agents"][0]["state"], found["agents"][0]["wakes"]) == (
            True,
            "paused",
            2,
        )
        society("check", home)
        society("resume", home, "Ada")
        wait_until(lambda: len(table(home, "journal")) == 3)
        assert society("halt", home).stdout == "Halted.\n"
        assert daemon.wait() == 0
    log = [json.loads(line) for line in (tmp_path / "home.log").read_text().splitlines()]
    assert [line["event"] for line in log].count("journal") == 3
    assert log[-1]["reason"] == "the operator halted it"


def test_a_busy_virtual_society_takes_commands_and_stops_cleanly_on_ctrl_c(tmp_path):
    home = windowed_home(tmp_path / "home", budget='seed = "9000"')
    with running(home) as daemon:
        wait_until(lambda: (home / "agents/Ada/journal.jsonl").exists())
        assert society("pause", home).stdout == "Paused Ada, Bo.\n"
        held = json.loads(society("status", home, "--json").stdout)["time"]
        assert json.loads(society("status", home, "--json").stdout)["time"] == held
        entries = len(table(home, "journal"))
        society("resume", home)
        wait_until(lambda: len(table(home, "journal")) > entries + 5)
        daemon.send_signal(signal.SIGINT)
        assert daemon.wait() == 0
    assert {wake["outcome"] for wake in table(home, "wakes")} == {"ok"}
    assert integrity.problems(home) == []


def test_a_run_with_no_end_stops_when_everyone_has_died(tmp_path):
    home = windowed_home(tmp_path, budget='seed = "0.02"')
    for _ in range(2):
        assert "every agent has died" in society("run", home).stdout
    ended = json.loads(society("status", home, "--json").stdout)["time"]
    assert ended == table(home, "events", kind="death")[-1]["time"]


def test_a_wake_that_sleeps_at_once_is_one_call(tmp_path):
    home = windowed_home(tmp_path, agents=["Ada"])
    run(home, "5h", on_wakes(lambda _: calling(sleep())))
    assert len(table(home, "calls", process="wake")) == len(table(home, "journal")) == 3


def test_no_virtual_time_passes_when_everyone_is_paused(tmp_path):
    home = windowed_home(tmp_path)
    assert "No daemon is running" in society("pause", home).stdout
    assert "every agent is paused" in society("run", home, "--for", "30d").stdout
    assert json.loads(society("status", home, "--json").stdout)["time"] == "2026-01-01T08:00:00Z"
