"""A wake that is cut off between its steps goes on in the next, and pays for no step twice."""

import pytest

from habitat.errors import Failure
from habitat.home import homes, integrity
from habitat.money.budget import Unavailable
from society.lab.replay.replaying import replay
from tests.daemons import until, up
from tests.homes import calling, on_wakes, run, say, sleep, table, who
from tests.society.features.mcp import test_wake as mcp
from tests.society.test_adapting import home_with

WRITE = "write_file", {"path": "a.md", "text": "Paid for."}


@pytest.mark.anyio
@pytest.mark.parametrize("is_edited", [False, True])
async def test_staged_work_outlasts_a_stop_and_commits_with_the_entry(tmp_path, is_edited):
    home = home_with(tmp_path, clock="real", each='heartbeat = "1s"\nheartbeat_min = "100ms"')
    say(home, "Ada", "Write.")
    file, seen = home / "agents/Ada/workspace/a.md", []

    def write_and_be_stopped(request):
        first.run.stop("it was told to")
        return calling(WRITE)

    async with up(home, on_wakes(write_and_be_stopped)) as first:
        await until(lambda: first.store.value("SELECT outcome FROM wakes"))
    assert (file.exists(), table(home, "journal")) == (False, [])
    if is_edited:
        file.parent.mkdir(exist_ok=True)
        file.write_text("Mine.")
    async with up(home, on_wakes(lambda each: seen.append(each) or calling(sleep("Done.")))):
        await until(lambda: len(seen) > 1)
    assert [[turn.reply.calls[0].name for turn in each.turns] for each in seen[:2]] == [
        ["write_file"],
        [],
    ]
    assert file.read_text() == ("Mine." if is_edited else "Paid for.")
    assert [act["outcome"] for act in table(home, "actions", tool="write_file")] == ["undone", "ok"]
    assert integrity.problems(home) == []


def test_an_outside_act_is_not_made_again_and_its_answer_is_still_distrusted(tmp_path, monkeypatch):
    monkeypatch.setenv("POND_TOKEN", mcp.TOKEN)
    home, seen = mcp.home_with(tmp_path, ["pond"]), []

    def fish_until_an_outage(request):
        if who(request) != "Ada":
            return calling(sleep())
        if request.turns:
            raise Unavailable("A cap is reached.", None)
        return calling(WRITE, ("pond__fish", {"bait": "worm"}))

    def give(request):
        if who(request) == "Ada" and len(request.turns) == 1:
            seen.append(request)
            return calling(("give", {"to": "Bo", "usd": 1}))
        return calling(sleep())

    with pytest.raises(Failure, match="A cap is reached"):
        run(home, "30m", on_wakes(fish_until_an_outage))
    run(home, "3h", on_wakes(give))
    assert "silver perch with worm" in seen[0].turns[0].results[1].text
    with homes.snapshot(home) as db:
        assert db.value("SELECT count(*) FROM inputs WHERE kind = 'mcp'") == 1
    assert (home / "agents/Ada/workspace/a.md").read_text() == "Paid for."
    assert table(home, "ledger", kind="transfer") == []
    assert replay(home).difference is None
