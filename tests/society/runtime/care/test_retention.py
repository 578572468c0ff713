import shutil

import pytest

from actors.time import MILLISECOND
from habitat import config_file
from habitat.errors import BadInput
from habitat.files import logs
from habitat.home import homes, integrity
from society.homes.fork import fork, moment
from society.lab.replay.replaying import replay
from society.runtime.care import retention
from tests.homes import calling, run, small_home, table
from tests.recordings import frame_at
from tests.society.features.embodiment.homes import in_turn, island_home, rows
from tests.society.lab.histories import everything, files, tamper
from tests.society.ops.service.commands import society
from world.recording import Recording


def living(path, care, *lengths):
    home = small_home(path, each='heartbeat = "6h"\nheartbeat_min = "6h"', more=f"[care]\n{care}")
    for length in lengths:
        run(home, length)
    return home


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return living(tmp_path_factory.mktemp("whole"), 'keep_pulses = "Forever"', "4d")


@pytest.fixture(scope="module")
def pruned(tmp_path_factory):
    return living(tmp_path_factory.mktemp("pruned"), 'keep_pulses = "1d"', "4d")


def test_old_pulses_go_and_nothing_else_changes(whole, pruned):
    young = [pulse for pulse in table(whole, "pulses") if pulse["time"] >= "2026-01-04"]
    assert table(pruned, "pulses") == young != table(whole, "pulses")
    assert everything(pruned) | {"pulses": ""} == everything(whole) | {"pulses": ""}
    lines = (pruned / "agents/Ada/heartbeat.jsonl").read_text().splitlines()
    assert len(lines) == sum(pulse["agent"] == "Ada" for pulse in young)
    assert integrity.problems(pruned) == []
    assert "before 2026-01-04T00:00:00Z are no longer kept" in society("export", pruned, "pulses")


def test_when_retention_runs_makes_no_difference(pruned, tmp_path, monkeypatch):
    monkeypatch.setattr(retention, "_ROUND", 5 * MILLISECOND)
    broken = living(tmp_path, 'keep_pulses = "1d"', "2d", "30h", "18h")
    assert everything(broken) == everything(pruned)
    assert files(broken / "agents") == files(pruned / "agents")
    assert replay(broken).difference is None


def test_a_replay_says_what_is_gone_and_still_compares_the_rest(pruned, tmp_path):
    verdict = replay(pruned)
    assert (verdict.difference, verdict.wakes) == (None, len(table(pruned, "wakes")))
    assert "Before 2026-01-04T00:00:00Z, pulses are no longer kept" in verdict.notes[0]
    copy = shutil.copytree(pruned, tmp_path / "copy")
    tamper(copy, "UPDATE pulses SET text = 'Forged.' WHERE id = (SELECT min(id) FROM pulses)")
    assert "pulses" in replay(copy).difference


def test_a_fork_from_before_the_horizon_goes_on_as_its_parent(pruned, tmp_path):
    fork(pruned, new := tmp_path / "new", at=moment(pruned, "1d"))
    run(new, "1d")
    assert replay(new).difference is None
    run(new, "2d")
    assert everything(new) | {"pulses": ""} == everything(pruned) | {"pulses": ""}
    unnumbered = [[p | {"id": 0} for p in table(each, "pulses")] for each in (new, pruned)]
    assert unnumbered[0] == unnumbered[1]
    assert integrity.problems(new) == []


def test_a_crash_while_pulses_are_dropped_is_not_taken_for_tampering(whole, tmp_path):
    home = shutil.copytree(whole, tmp_path / "home")
    with pytest.raises(KeyboardInterrupt), homes.at_rest(home) as society:  # noqa: SIM117
        with logs.HEARTBEATS.shortened(society.store, ["Ada", "Bo"]):
            raise KeyboardInterrupt
    assert integrity.problems(home) == []
    with homes.at_rest(home):
        assert files(home / "agents") == files(whole / "agents")
    assert table(home, "events", kind="alert") == []


def test_transcripts_go_only_if_asked_and_the_rest_stay_whole(whole, tmp_path):
    home = living(tmp_path, 'keep_transcripts = "1d"', "2d", "2d")
    gone = {"request": None, "reply": None}
    assert table(home, "transcripts") == [
        call | gone if call["time"] < "2026-01-04" else call for call in table(whole, "transcripts")
    ]
    assert table(home, "calls") == table(whole, "calls")
    first_part, last_part = rows(home, "SELECT min(id), max(id) FROM parts")[0]
    assert len(rows(home, "SELECT id FROM parts")) < 0.8 * (last_part - first_part)
    verdict = replay(home)
    assert (verdict.difference, integrity.problems(home)) == (None, [])
    assert "no longer kept" in verdict.notes[0]


@pytest.mark.island
def test_old_motion_goes_but_the_world_still_stands_as_it_did(tmp_path):
    def walking(path, kept):
        pace = 'heartbeat = "2h"\nheartbeat_min = "2h"'
        home = island_home(path, agents=["Ada"], each=pace, more=f"[care]\nkeep_recordings={kept}")
        walks = [("act", {"action": "MoveTo", "position": [x, 0, 5]}) for x in (-9, 9)]
        run(home, "5h", in_turn(*map(calling, walks)))
        with homes.snapshot(home) as db:
            return home, frame_at(Recording(db.connection, "island"), db.last_time())

    (whole, frame), (home, same) = walking(tmp_path / "a", '"2d"'), walking(tmp_path / "b", '"1h"')
    reels = "SELECT id FROM world_reels"
    assert rows(home, reels) == rows(whole, reels)[-1:] != rows(whole, reels)
    assert same == frame != {}
    assert table(home, "world_events") == table(whole, "world_events")
    assert replay(home).difference is None


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ('keep_pulses = "soon"', 'Or write "forever"'),
        ('keep_recordings = "0s"', "shorter than the least"),
        ("keep_backups = 0", "keep_backups"),
        ('metrics_host = "example.org"', "not an IP address"),
        ('alert_webhook_env = "https://example.org/hook"', "not the name of an environment"),
    ],
)
def test_a_wrong_setting_is_named(line, why):
    with pytest.raises(BadInput, match=why):
        config_file.parse(f'[care]\n{line}\n[[agents]]\nname = "Ada"')
