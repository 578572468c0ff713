"""No copy or second attempt makes an outside act again, and no server outlives its daemon."""

import fcntl
import json
import sys

import pytest

from society.homes.fork import fork
from society.lab.replay.replaying import replay
from tests.experiments import conduct, statuses, write
from tests.homes import running, table, wait_until
from tests.servers import Answer
from tests.society.features.mcp import pond
from tests.society.features.mcp.test_wake import home_with, play, token
from tests.society.test_real_money import server

__all__ = ["server", "token"]
FISH = "pond__fish", {"bait": "worm"}


@pytest.mark.parametrize("live", [False, True])
def test_a_fork_starts_its_servers_only_if_it_is_live(tmp_path, live):
    trace = tmp_path / "started"
    command = "sh", "-c", 'touch "$0"; exec "$@"', str(trace), sys.executable, pond.__file__
    fork(
        home_with(tmp_path / "home", ["pond"], command=command), new := tmp_path / "new", live=live
    )
    offered = [tool.name for tool in play(new, FISH)["Ada"].tools]
    assert trace.exists() == ("pond__fish" in offered) == live
    assert replay(new).difference is None


def test_a_resumed_experiment_is_told_what_an_outside_tool_answered(tmp_path, server):
    trace = tmp_path / "asked"
    command = ["sh", "-c", 'tee -a "$0" | "$@"', str(trace), sys.executable, pond.__file__]
    society = f"""
        [society]
        model = "m"
        [memory]
        enabled = false
        [mcp.pond]
        command = {json.dumps(command)}
        [[agents]]
        name = "Ada"
        heartbeat = "6h"
        mcp = ["pond.fish"]
    """
    design = '[experiment]\nduration = "1h"\nrepeats = 1\ntotal_cap = 5\n'
    path = write(tmp_path, design + server.toml("m", patience="300ms"), society)
    server.script = lambda _: Answer(calls=[FISH])
    server.next_faults.extend([None, "bad_key"])
    assert list(statuses(conduct(path, tmp_path / "out")).values()) == ["failed"]
    server.script = lambda prompt: Answer(calls=[("sleep", {"journal": "Caught one."})])
    [run] = conduct(path, tmp_path / "out").runs
    assert (run.outcome.status, trace.read_text().count("tools/call")) == ("done", 1)
    assert "silver perch" in table(run.home, "actions", tool="pond__fish")[0]["result"]


def test_a_server_that_ignores_its_input_and_sigterm_ends_with_a_killed_daemon(tmp_path):
    lock = tmp_path / "lock"
    script = 'trap "" TERM; exec 9>"$0"; flock 9; echo held >&9; sleep 120 & wait'
    home = home_with(tmp_path / "home", ["pond"], command=("sh", "-c", script, str(lock)))

    def is_free():
        with lock.open() as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
        return True

    with running(home):
        wait_until(lambda: lock.exists() and lock.read_text())
        assert not is_free()
    wait_until(is_free)
