import json
from itertools import pairwise

from habitat.home import integrity
from habitat.model.price import Usage
from habitat.model.protocol import Reply, Stop
from society.runtime import presets
from tests.homes import calling, edit_config, prompts, run, running, say, table, wait_until
from tests.society.features.embodiment.homes import act, history, in_turn, play_home, results, rows

SILENCE = Reply("I am done.", usage=Usage(100, 5))
TAKE = act("Pickup", position=[3, 0.4, 0])


def requests(home):
    return [row["request"] for row in table(home, "transcripts", process="play")]


def test_it_is_urged_on_warned_and_reset_and_keeps_only_its_files(tmp_path):
    home = play_home(tmp_path)
    episode = {"summary": "I lifted a cube.", "detail": "It floated over me."}
    knowledge = {"path": "SEMANTIC_MEMORY.md", "text": "Cubes can be carried."}
    script = in_turn(calling(TAKE, ("remember", episode), ("write_file", knowledge)), then=SILENCE)
    run(home, "330s", script)
    asked, texts = requests(home), prompts(home, "Ada", "play")
    anew = [n for n, request in enumerate(asked) if not request["turns"]]
    assert [len(request["turns"]) for request in asked[: anew[1]]] == list(range(anew[1]))
    assert len(anew) == 2
    assert len(set(texts[: anew[1]])) == 1
    assert texts[0].endswith("Begin.")
    assert "sleep" not in {tool["name"] for tool in asked[0]["tools"]}
    remarks = [turn["remark"] for turn in asked[anew[1] - 1]["turns"]]
    assert all(remark.startswith("Keep going") for remark in remarks[1:])
    assert sum("Your reset comes in 5" in remark for remark in remarks) == 1
    after = texts[anew[1]]
    assert "Cubes can be carried." in after
    assert "I lifted a cube." in after
    assert "Your hands are empty" in after
    assert "C1 at (3, 0.38, 0)" in after
    (line,) = (home / "agents/Ada/workspace/EPISODIC_MEMORY.jsonl").read_text().splitlines()
    assert json.loads(line) == {"timestamp": "2026-01-01T08:00:10Z", **episode}
    assert integrity.problems(home) == []


def test_it_is_told_its_spine_only_if_it_was_given_one(tmp_path):
    home = play_home(tmp_path, agents=["Ada", "Bo"])
    edit_config(home, 'name = "Ada"', 'name = "Ada"\nspine = "Build high."')
    run(home, "1m", in_turn(then=SILENCE))
    assert "What you care about: Build high." in prompts(home, "Ada", "play")[0]
    assert "care about" not in prompts(home, "Bo", "play")[0]


def test_a_shared_island_is_reset_once_for_all(tmp_path):
    home = play_home(tmp_path, agents=["Ada", "Bo"], play='period = "2m"\nwarning = "0s"')
    run(home, "270s", in_turn(then=SILENCE))
    resets = rows(home, "SELECT count(*) FROM world_events WHERE kind = 'reset'")
    assert resets == [(len(table(home, "events", kind="play", agent="Ada")) - 1,)]
    assert "reset comes" not in json.dumps(requests(home))


def test_stops_do_not_change_the_history_of_play(tmp_path):
    whole, broken = play_home(tmp_path / "whole"), play_home(tmp_path / "broken")
    run(whole, "7m")
    for length in ("1m", "230s", "130s"):
        run(broken, length)
    assert history(broken) == history(whole)


def test_a_note_a_long_result_and_failures_all_reach_it_within_a_stretch(tmp_path):
    home = play_home(tmp_path, more="page_tokens = 60")
    run(home, "1s", in_turn(calling(("look", {"raw": True}))))
    say(home, "Ada", "Hello from outside.")
    later = in_turn(
        calling(("read_page", {"result": 1, "page": 2})),
        calling(("fly", {})),
        *[Reply("And so", usage=Usage(100, 5), stop=Stop.CUT)] * 2,
        Reply("", usage=Usage(100, 0)),
        then=SILENCE,
    )
    run(home, "90s", later)
    _, paged, refused, cut, empty, *_ = requests(home)[-1]["turns"]
    assert "Page 2 of" in paged["results"][0]["text"]
    assert paged["remark"] == 'A note from the operator: "Hello from outside."'
    assert "not on offer" in refused["results"][0]["text"]
    assert "ran too long" in cut["remark"]
    assert empty["reply"]["text"] == "…"


def test_a_full_window_loses_its_oldest_steps_in_blocks(tmp_path):
    home = play_home(tmp_path, play="")
    edit_config(home, "history_tokens = 100000", "history_tokens = 400")
    run(home, "11m", in_turn(then=SILENCE))
    kept = [len(request["turns"]) for request in requests(home)]
    extended = sum(later == earlier + 1 for earlier, later in pairwise(kept[30:]))
    assert max(kept) < 30 < len(kept)
    assert extended > 0.8 * len(kept[31:])


def test_steps_that_keep_failing_slow_down_and_alert(tmp_path):
    home = play_home(tmp_path, play="")
    run(home, "50m", in_turn(then=calling(("fly", {}))))
    assert 5 < len(table(home, "calls")) < 15
    assert "wakes failed" in table(home, "events", kind="alert")[0]["text"]


def test_after_kill_9_it_goes_on_with_its_conversation_and_its_island(tmp_path):
    home = play_home(tmp_path / "home", clock="real", play="", scene=None)
    with running(home):
        wait_until(lambda: (home / "DOCTRINE.md").exists() and len(results(home)) >= 2)
    steps = rows(home, "SELECT count(*) - 1 FROM play_steps")[0][0]
    run(home, "3s", in_turn(then=SILENCE))
    assert len(requests(home)[-1]["turns"]) >= steps > 0
    assert rows(home, "SELECT count(*) FROM world_inputs WHERE kind = 'join'") == [(1,)]
    assert integrity.problems(home) == []


def test_the_play_preset_has_only_its_two_files_for_memory(tmp_path):
    presets.write(tmp_path, "play", model="rules", clock="virtual")
    edit_config(tmp_path, 'period = "1h"', 'period = "30s"')
    edit_config(tmp_path, 'warning = "5m"', 'warning = "5s"')
    episode = {"summary": "I woke.", "detail": "The sea was loud."}
    run(tmp_path, "40s", in_turn(calling(("remember", episode)), then=SILENCE, agent="Pip"))
    last = prompts(tmp_path, "Pip", "play")[-1]
    assert "I woke." in last
    assert "The sea was loud" not in last
    assert {row["process"] for row in table(tmp_path, "calls")} == {"play"}
