"""A home's files: whose they are, who can read them, and what comes of deleting them."""

import os
import shutil
import subprocess

import pytest

from habitat.errors import BadInput, Failure
from habitat.home import homes, integrity
from habitat.records import workspace
from society.homes.backups.backup import back_up
from society.homes.backups.restore import restore
from society.homes.fork import fork
from society.lab.replay.replaying import replay
from tests.habitat.approvals.asking import doing
from tests.homes import run, small_home, table
from tests.society.lab.histories import command

NOBODY = 65_534
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act for another user")


@pytest.fixture
def home(tmp_path):
    home = small_home(tmp_path / "home", agents=["Ada"])
    (home / "agents/Ada/workspace/notes").mkdir(parents=True)
    for name in ("WORKING_MEMORY.md", "workspace/door.txt", "workspace/notes/safe.txt"):
        (home / "agents/Ada" / name).write_text("The code is 4711.")
    run(home, "10m", doing())
    return home


def held(home):
    with homes.snapshot(home) as db:
        return sorted(map(workspace.name_of, workspace.sizes(db, "Ada")))


def test_homes_forks_and_restores_are_closed_to_other_users(home, tmp_path):
    home.chmod(0o755)  # As an earlier release left it.
    fork(home, tmp_path / "fork")
    (tmp_path / "back").mkdir(mode=0o755)
    restore(tmp_path / "back", back_up(home).file)
    command("init", tmp_path / "new")
    run(home, "1m")
    folders = [tmp_path / name for name in ("home", "fork", "back", "new")]
    assert {folder.stat().st_mode & 0o777 for folder in folders} == {0o700}


def test_a_folder_that_all_users_share_stays_open_and_the_home_in_it_does_not(tmp_path):
    (home := small_home(tmp_path / "shared")).chmod(0o1777)
    run(home, "1m")
    assert home.stat().st_mode & 0o7777 == 0o1777
    assert {(home / name).stat().st_mode & 0o077 for name in ("society.db", "agents")} == {0}


@as_root
def test_what_root_makes_in_anothers_home_is_the_owners(home, tmp_path):
    (roots := tmp_path / "roots").write_text("Root's own.")
    (home / "link").symlink_to(roots)
    (theirs := tmp_path / "theirs").mkdir()
    subprocess.run(["chown", "-hR", str(NOBODY), home, theirs], check=True)
    for words in (["backup"], ["backup", "--to", theirs / "far"], ["restore"], ["run", "--for=3h"]):
        command(words[0], home, *words[1:])
        assert {p.lstat().st_uid for p in (*home.rglob("*"), *theirs.rglob("*"))} == {NOBODY}
    assert roots.stat().st_uid == 0

    (home / "DOCTRINE.md").unlink()
    (home / "DOCTRINE.md").symlink_to(roots)
    with pytest.raises(Failure, match="another user's files"):
        back_up(home)


@pytest.mark.parametrize(
    ("gone", "left"),
    [
        ("workspace/door.txt", ["notes/safe.txt"]),
        ("workspace/notes", ["door.txt"]),
        ("workspace", []),
    ],
)
def test_what_the_operator_deletes_is_deleted(home, gone, left):
    paths = [home / "agents/Ada" / name for name in (gone, "WORKING_MEMORY.md")]
    subprocess.run(["rm", "-r", *paths], check=True)
    assert integrity.problems(home) == []
    earlier = len(table(home, "transcripts"))
    run(home, "3h", doing(("read_file", {"path": workspace.name_of(gone)})))
    assert (held(home), [path.exists() for path in paths]) == (left, [False, False])
    assert (later := table(home, "transcripts")[earlier:])
    assert "4711" not in str(later)
    assert replay(home).difference is None


def test_a_file_deleted_under_a_daemon_is_not_written_again(home):
    with homes.at_rest(home) as society:
        (file := home / "agents/Ada/workspace/door.txt").unlink()
        society.files.take_edits("Ada")
    assert (held(home), file.exists()) == (["notes/safe.txt"], False)


def test_an_agents_whole_folder_that_is_lost_comes_back(home):
    shutil.rmtree(home / "agents")
    run(home, "1m")
    for name in ("WORKING_MEMORY.md", "workspace/door.txt"):
        assert (home / "agents/Ada" / name).read_text() == "The code is 4711."


def test_a_folder_past_the_limits_is_one_alert_and_stops_neither_wakes_nor_backups(home, tmp_path):
    deep = home / "agents/Ada/workspace/d"
    subprocess.run(["mkdir", "-p", f"{deep}/{'d/' * 1200}"], check=True)
    try:
        run(home, "5h", doing())
        [alert] = table(home, "events", kind="alert")
        assert "more than 6 levels" in alert["text"]
        assert len(table(home, "journal")) > 1
        assert back_up(home).left_out == ["agents/Ada/workspace/d/…"]
        with pytest.raises(BadInput, match="too deep"):
            fork(home, tmp_path / "fork")
        restore(home)
        assert held(home) == ["door.txt", "notes/safe.txt"]
    finally:
        subprocess.run(["rm", "-rf", home], check=True)


def test_a_crowded_folder_is_not_read_to_its_end(home):
    for number in range(2_001):
        (home / f"agents/Ada/workspace/notes/{number}").touch()
    run(home, "1m")
    [alert] = table(home, "events", kind="alert")
    assert "2,000 files and folders" in alert["text"]
    assert held(home) == ["door.txt", "notes/safe.txt"]
