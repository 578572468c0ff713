"""The product with federation's folder and its line of registration taken away."""

import os
import subprocess
import sys

from actors.time import HOUR, iso
from habitat.home import homes
from society.features.federation.escape import lease
from tests.homes import run, small_home, table

WITHOUT_FEDERATION = """
import runpy, sys
from society import builtin
folder = "society.features.federation"
builtin.FOLDERS = tuple(each for each in builtin.FOLDERS if each != folder)
sys.modules[folder] = None
runpy.run_module("society", run_name="__main__")
"""


def without(*arguments):
    command = [sys.executable, "-c", WITHOUT_FEDERATION, *map(str, arguments)]
    env = {**os.environ, "SOCIETY_POD_PASSPHRASE": "a heron"}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout


def entries_after(home, agent, time):
    return [entry for entry in table(home, "journal", agent=agent) if entry["time"] > iso(time)]


def test_without_federation_pods_move_and_a_leased_agent_still_stops_in_every_copy(tmp_path):
    home = small_home(tmp_path / "home")
    run(home, "1h")
    with homes.snapshot(home) as db:
        until = db.last_time() + HOUR
    terms = {"keeper": "south", "witnesses": [], "dead_after": HOUR, "key": "0" * 64}
    homes.submit(home, lease.GRANTED, {"agent": "Ada", "until": until, "terms": terms})

    without("backup", home)
    without("fork", home, fork := tmp_path / "fork")
    without("restore", home)
    for copy in (home, fork):
        without("run", copy, "--for", "1d")
        assert not entries_after(copy, "Ada", until)
        assert [entry for entry in table(copy, "journal") if entry["time"] > iso(until)]

    without("pod", "reclaim", home, "Ada")
    without("run", home, "--for", "1d")
    without("check", home)
    assert entries_after(home, "Ada", until)

    (new := tmp_path / "new").mkdir()
    (new / "society.toml").write_text((home / "society.toml").read_text().replace("Ada", "Cy"))
    without("pod", "export", home, "Ada", tmp_path / "ada.pod", "--leave")
    without("pod", "import", new, tmp_path / "ada.pod")
    assert table(new, "journal", agent="Ada") == table(home, "journal", agent="Ada")
    assert "bridge" not in without("--help")
