"""fork, goal and world serve."""

import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import anyio
import httpx2
import pytest

from actors.time import HOUR, MINUTE
from habitat.errors import BadInput, Failure
from habitat.home import integrity
from habitat.model.price import Usage
from habitat.model.protocol import Reply
from society.features.embodiment.referee import judge
from society.homes.fork import fork
from society.models.rules import Rules
from tests.homes import (
    calling,
    edit_config,
    prompts,
    run,
    running,
    small_home,
    society,
    table,
    wait_until,
)
from tests.recordings import frame_at
from tests.society.features.embodiment.homes import act, history, in_turn, island_home
from tests.world.scenes import flat
from world.island.goals import GOALS
from world.recording import Recording


def test_a_fork_goes_on_as_its_parent_does(tmp_path):
    home, copy = island_home(tmp_path / "home"), tmp_path / "copy"
    (home / "prompts").mkdir()
    (home / "prompts/question.md").write_text("Well, $name?")
    run(home, "30s")
    (home / "agents/Ada/SOUL.md").write_text("Edited, and not yet taken in.")
    fork(home, copy)
    run(home, "3h")
    run(copy, "3h")
    assert history(copy) == history(home)
    assert "Edited, and not yet" in prompts(copy, "Ada")[-1]
    assert integrity.problems(copy) == []


def test_a_running_society_can_be_forked(tmp_path):
    home, copy = small_home(tmp_path / "home"), tmp_path / "copy"
    (home / "agents/Ada/prompts").mkdir(parents=True)
    (home / "agents/Ada/prompts/question.md").write_text("Well, $name?")
    with running(home):
        wait_until(lambda: (home / "agents/Ada/carry_forward.md").exists())
        assert "cut short" in society("fork", home, copy).stdout
    run(copy, "3h")
    assert prompts(copy, "Ada")[-1].endswith("Well, Ada?")
    assert len(table(copy, "events", kind="edit")) == 1
    assert integrity.problems(copy) == []


def test_a_fork_overwrites_nothing(tmp_path):
    home, other = small_home(tmp_path / "home"), small_home(tmp_path / "other")
    for source, new, message in (
        (home, other, "already exists"),
        (home, home / "inner", "is inside"),
        (tmp_path / "none", tmp_path / "new", "has no society.toml"),
    ):
        with pytest.raises(BadInput, match=message):
            fork(source, new)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "other"]


@pytest.mark.parametrize("linked", ["agents", "agents/Ada", "agents/Ada/workspace"])
def test_a_fork_never_writes_through_a_link_into_its_parent(tmp_path, linked):
    home, copy, disk = small_home(tmp_path / "home"), tmp_path / "copy", tmp_path / "disk"
    disk.mkdir()
    (home / linked).parent.mkdir(parents=True, exist_ok=True)
    (home / linked).symlink_to(disk)
    run(home, "1m")
    before = {path: path.read_bytes() for path in disk.rglob("*") if path.is_file()}
    fork(home, copy)
    run(copy, "3h", in_turn(calling(("write_file", {"path": "new.md", "text": "A copy's."}))))
    assert (copy / "agents/Ada/workspace/new.md").exists()
    assert {path: path.read_bytes() for path in disk.rglob("*") if path.is_file()} == before


def test_a_fork_keeps_its_scene_or_says_why_it_cannot(tmp_path):
    home, far = island_home(tmp_path / "home"), tmp_path / "far/away"
    (home / "scene.toml").rename(tmp_path / "scene.toml")
    (home / "scene.toml").symlink_to("../scene.toml")
    (home / "alias").symlink_to(home / "society.toml")
    fork(home, far / "linked")
    assert (far / "linked/scene.toml").samefile(tmp_path / "scene.toml")
    assert (far / "linked/alias").samefile(far / "linked/society.toml")
    edit_config(home, '"scene.toml"', '"../scene.toml"')
    fork(home, tmp_path / "beside")
    with pytest.raises(BadInput, match="would not find the scene"):
        fork(home, far / "lost")


def answering(monkeypatch, script):
    async def reply(self, request):
        return script(request)

    monkeypatch.setattr(Rules, "reply", reply)


def test_a_trial_scores_a_copy_in_a_fresh_world(tmp_path, monkeypatch):
    home = island_home(tmp_path / "home", scene=flat((3, 0.375, 0), (3, 0.375, 2)))
    take = act("Pickup", position=[3, 0.4, 0])
    knowledge = "write_file", {"path": "SEMANTIC_MEMORY.md", "text": "Cubes stack."}
    run(home, "5m", in_turn(calling(take, knowledge)))
    before = history(home)
    fork(home, copy := tmp_path / "copy")
    stack = calling(take, act("Place", position=[3, 1.13, 2]))
    answering(monkeypatch, in_turn(stack, then=calling(("wait", {"seconds": 60}))))
    verdict = anyio.run(judge, copy, copy, "ada", GOALS["tallest-tower"], 3 * MINUTE)
    assert (verdict.agent, verdict.score, verdict.calls, verdict.hindrance) == ("Ada", 2, 4, None)
    opening = prompts(copy, "Ada", "play")[0]
    assert opening.endswith(f"for which you have 3m: {GOALS['tallest-tower'].request}")
    assert "Cubes stack." in opening
    assert "Others" not in opening
    assert history(home) == before


def test_in_a_trial_it_is_urged_toward_the_goal(tmp_path, monkeypatch):
    home, goal = island_home(tmp_path), GOALS["tallest-tower"]
    answering(monkeypatch, in_turn(then=Reply("Done.", usage=Usage(100, 5))))
    anyio.run(judge, home, home, "Ada", goal, MINUTE)
    first, *_ = table(home, "transcripts", process="play")[-1]["request"]["turns"]
    assert first["remark"] == f"You have 50s left for your goal: {goal.request}"


def test_a_race_ends_when_it_is_won(tmp_path, monkeypatch):
    home = island_home(tmp_path, scene=None, agents=["Ada"])
    route = [act("MoveTo", position=[x, 0, z]) for x, z in ((0, -10), (-10, -42), (-30, -46))]
    throw = {"action": "Throw", "direction": [0, 1, 0.185]}
    play = calling(
        act("MoveTo", position=[10, 0, -1]),
        act("Pickup", position=[14, 0.4, -1]),
        act("MoveTo", position=[5, 0, -1]),
        *route,
        act("MoveTo", position=[-30, 0, -39.6]),
        ("sequence", {"steps": [{"action": "Jump", "wait": 14 / 60}, throw]}),
    )
    answering(monkeypatch, in_turn(play, then=calling(("wait", {"seconds": 5}))))
    verdict = anyio.run(judge, home, home, "Ada", GOALS["throw-on-spire"], HOUR)
    assert 3560 < verdict.score < 3590
    assert verdict.calls < 5


def test_an_agent_that_never_got_to_act_has_no_score(tmp_path):
    home = island_home(tmp_path, budget="seed = 0")
    with pytest.raises(Failure, match=r"never got to act\. Ada ran out of money"):
        anyio.run(judge, home, home, "Ada", GOALS["tallest-tower"], MINUTE)


def test_the_goal_command(tmp_path):
    home = island_home(tmp_path / "home")
    told = society("goal", home, "bo", "Many_5_Towers", "--for", "30s", "--json").stdout
    assert json.loads(told).items() >= {"agent": "Bo", "goal": "many-5-towers", "score": 0}.items()
    assert not (home / "society.db").exists()
    assert "Did you mean 'tallest-tower'" in society("goal", home, "Bo", "tallest", status=2).stderr
    assert "named 'Spire'" in society("goal", home, "Bo", "objects-on-spire", status=2).stderr


def test_world_serve_plays_records_and_stops_on_ctrl_c(tmp_path):
    file = tmp_path / "recording.db"
    command = [sys.executable, "-m", "society", "world", "serve", "--port", "0", "--record", file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        try:
            address = server.stdout.readline().split()[-1].decode()
            with httpx2.Client(base_url=address, trust_env=False, timeout=30) as client:
                client.headers["X-Session"] = client.post("/join?name=Eko").json()["session"]
                client.post("/input", json={"type": "MoveTo", "data": {"position": [-5, 0, 0]}})
                client.post("/chat", json={"content": "Hello."})
                client.post("/wait", json={"seconds": 2})
            taken = society("world", "serve", "--port", address.rpartition(":")[2], status=1)
            assert "Choose another with --port" in taken.stderr
            server.send_signal(signal.SIGINT)
            assert (server.wait(30), server.stderr.read()) == (0, b"")
        finally:
            server.kill()
    with closing(sqlite3.connect(file)) as connection:
        recording = Recording(connection)
        assert frame_at(recording, 2**62)["player/Eko"][0] == pytest.approx(-4.6, abs=0.2)
        assert recording.messages(1)[0].text == "Hello."
