import os
import subprocess
import sys
import uuid
from pathlib import Path

import anyio
import pytest

from actors.real_clock import RealClock
from actors.time import MILLISECOND, SECOND
from habitat.sandbox.limits import MAX_FILES, MEGABYTE, LimitHit, Limits, explain
from habitat.sandbox.script import Runner
from habitat.sandbox.walls import View
from tests.habitat.sandbox.running import is_running, python, require_sandbox, run

pytestmark = pytest.mark.anyio

TRY_FORTY_FORKS = python("""
import os, signal
made = 0
try:
    for _ in range(40):
        if os.fork() == 0:
            signal.pause()
        made += 1
        print(made)
finally:
    signal.pause()
""")


async def test_an_endless_loop_is_stopped():
    outcome, verdict = await run("echo x > half-done; while :; do :; done", cpu=200 * MILLISECOND)
    assert outcome.stopped is LimitHit.CPU
    assert "computed for longer than the limit of 200ms" in verdict
    assert not outcome.changes.texts


@pytest.mark.parametrize("clock", [None, RealClock], ids=["virtual", "real"])
async def test_a_script_that_hangs_is_stopped(clock):
    outcome, verdict = await run("/bin/sleep 30", time=300 * MILLISECOND, clock=clock and clock())
    assert outcome.stopped is LimitHit.TIME
    assert "ran for longer than the limit of 300ms" in verdict


async def test_one_large_allocation_is_refused():
    _, verdict = await run(python("bytearray(200_000_000)"), memory=100 * MEGABYTE)
    assert "more memory than the limit of 100 MB" in verdict


async def test_memory_is_summed_over_processes():
    hold = python("import signal; held = b'x' * 40_000_000; signal.pause()")
    outcome, _ = await run(f"for i in 1 2 3; do {hold} & done; wait", memory=100 * MEGABYTE)
    assert outcome.stopped is LimitHit.MEMORY


async def test_processes_are_limited_by_the_kernel():
    outcome, verdict = await run(TRY_FORTY_FORKS, processes=8)
    assert max(map(int, outcome.output.split())) <= 8
    assert "limit of 8 processes" in verdict


@pytest.mark.skipif(os.geteuid() != 0, reason="every other test already runs as an ordinary user")
def test_limits_hold_for_an_ordinary_user_too():
    require_sandbox()
    source = f"""
import anyio, os, shutil
from habitat.sandbox import walls
from tests.habitat.sandbox.running import run
from functools import cache, partial
walls.inside_file = cache(walls.inside_file)  # Our own files may be for root's eyes only.
anyio.run(run, "true")
os.setgroups([]); os.setgid(65534); os.setuid(65534)
outcome, _ = anyio.run(partial(run, {TRY_FORTY_FORKS!r}, processes=8))
print(outcome.stopped.name, max(map(int, outcome.output.split())) <= 8)
outcome, _ = anyio.run(run, "mkdir d; echo kept > d/f; chmod 0 d/f d .")
print(outcome.changes.texts)
"""
    root = Path(__file__).parents[3]
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, cwd=root)
    assert done.stdout == "PROCESSES True\n{'d/f': 'kept\\n'}\n", done.stderr


@pytest.mark.parametrize("place", ["/workspace", "/tmp", "/home/agent", "/dev/shm"])
async def test_every_writable_place_is_bounded(place):
    outcome, verdict = await run(f"head -c 9000000 /dev/zero > {place}/big", disk=2 * MEGABYTE)
    assert outcome.stopped is LimitHit.DISK
    assert "holds 2 MB" in verdict


async def test_empty_files_are_bounded():
    outcome, _ = await run(f"cd /tmp; seq {MAX_FILES + 1} | xargs touch")
    assert outcome.stopped is LimitHit.DISK


async def test_output_is_bounded():
    outcome, verdict = await run("yes | head -c 5000000", output=1_000)
    assert outcome.output == "y\n" * 500
    assert "printed more than the limit of 1,000 bytes" in verdict


async def test_nothing_outlives_a_script():
    marker = uuid.uuid4().hex
    outcome, _ = await run(f"setsid bash -c '/bin/sleep 30; : {marker}' & echo started")
    assert (outcome.output, outcome.stopped) == ("started\n", None)
    assert not is_running(marker)


async def test_nothing_outlives_a_cancelled_run():
    require_sandbox()
    marker, wall = uuid.uuid4().hex, RealClock()
    async with anyio.create_task_group() as tasks:
        runner = Runner(wall, wall, View(), Limits(time=30 * SECOND))
        tasks.start_soon(runner.run, f"/bin/sleep 30; : {marker}", {}, 1)
        while not is_running(marker):
            await anyio.sleep(0.02)
        tasks.cancel_scope.cancel()
    assert not is_running(marker)


@pytest.mark.parametrize(
    ("output", "is_told"),
    [
        ("cat: ../Bo/diary.md: No such file or directory", True),
        ("FileNotFoundError: [Errno 2] No such file or directory: '/srv/home/x'", True),
        ("ls: cannot access '/srv/home': No such file or directory", True),
        ("cat: notes/mine.md: No such file or directory", False),
        ("python3: can't open file '/workspace/a.py': [Errno 2] No such file or directory", False),
    ],
)
def test_a_typo_is_not_taken_for_a_wall(output, is_told):
    assert bool(explain(output, Limits(), ())) is is_told


async def test_a_note_about_an_old_error_is_not_taken_for_a_new_one():
    notes = {"notes.md": "- A big list ends in MemoryError.\n- Port 80: Connection refused\n"}
    _, verdict = await run("cat notes.md", notes)
    assert verdict == "Finished."
    _, verdict = await run("cat notes.md; touch /usr/bin/x", notes)
    assert verdict.endswith("status 1. Only your workspace and /tmp can be written.")
