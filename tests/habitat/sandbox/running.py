"""Runs scripts for tests, in a real sandbox."""

import os
import shlex
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import anyio
import pytest

from actors.real_clock import RealClock
from actors.time import DAY, SECOND
from actors.virtual_clock import VirtualClock
from habitat.sandbox import probe
from habitat.sandbox.limits import Limits
from habitat.sandbox.script import Runner
from habitat.sandbox.walls import View

START = 1_800_000_000 * SECOND


@cache
def _obstacle():
    with ThreadPoolExecutor() as elsewhere:  # This thread may already have an event loop.
        return elsewhere.submit(anyio.run, probe.obstacle, View(), RealClock()).result()


def require_sandbox():
    if why := _obstacle():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(why)


def is_running(marker):
    def has_marker(path):
        try:
            return marker.encode() in path.read_bytes()
        except OSError:
            return False

    return any(map(has_marker, Path("/proc").glob("[0-9]*/cmdline")))


def python(source):
    return f"python3 -c {shlex.quote(source)}"


async def run(command, files=None, *, view=None, world=None, seed=1, clock=None, **limits):
    """On a virtual clock, unless given a real one. Returns the outcome and the agent's verdict."""
    require_sandbox()
    clock = clock or VirtualClock(START)
    runner = Runner(clock, RealClock(), view or View(), Limits(**limits), world)
    outcomes = []

    async def work():
        outcomes.append(await runner.run(command, files or {}, seed))
        clock.stop()

    clock.at(clock.now(), "script", work)
    await clock.run(clock.now() + DAY)
    return outcomes[0], " ".join(outcomes[0].verdict(runner.limits))
