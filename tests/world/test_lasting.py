"""Recordings, restarts and the physics process."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from actors.time import DAY, SECOND
from tests.recordings import frame_at
from tests.world import players
from tests.world.players import Player
from tests.world.stages import START, islands, on_island, recorded
from world.errors import Halted
from world.protocol import Act
from world.recording import LoneLog, Recording
from world.stage import Stage

pytestmark = pytest.mark.anyio

ROUNDS = [
    [("MoveTo", {"position": [10, 0, 0]})],
    [("Pickup", {"position": [12, 0.4, 0]}), ("Jump", {}), ("Throw", {"direction": [1, -1, -1]})],
    [("Pickup", {"position": [14, 0.4, -1]}), ("Place", {"position": [14.3, 3, -1.9]})],
    [("Pickup", {"position": [14, 0.4, -2]}), ("Throw", {"direction": [1, -2, -0.4]})],
]


async def play(stage, *, looks=1, restart=False):
    await stage.join("Eko")
    for acts in ROUNDS:
        for _ in range(looks):
            await stage.wait(20 * SECOND // looks)
        assert stage.world.at_rest()
        if restart:
            await stage.kind.aclose()
            stage = Stage(stage.kind, stage.clock, stage.log)
        await stage.advance(*(Act("Eko", *act, delay=n * 90_000) for n, act in enumerate(acts)))
    await stage.wait(20 * SECOND)


async def test_equal_inputs_give_equal_recordings_whatever_looks_or_restarts_come_between():
    plain = await recorded(play)
    assert sum("Success" in row for row in plain) == 6
    assert await recorded(lambda stage: play(stage, looks=50)) == plain
    assert await recorded(lambda stage: play(stage, restart=True)) == plain


async def test_a_recording_seeks_to_any_instant_and_skips_rest():
    async def scenario(stage):
        player, seen = await Player.arrive(stage), {}
        await player.fetch("Block_7")
        await player.do("Throw", direction=[0, 1, 0.2])
        for seconds in (0.3, 1, 0.77, 3600):
            await player.wait(seconds)
            seen[stage.clock.now()] = player.things["Block_7"]
        await player.avatar.chat("Done.")
        return seen

    with closing(sqlite3.connect(":memory:")) as file:
        seen = await on_island(scenario, log=LoneLog(file))
        recording = Recording(file)
        for at, position in seen.items():
            assert frame_at(recording, at)["cube/Block_7"][:3] == pytest.approx(position, abs=0.006)
        assert frame_at(recording, START) == {}
        assert 300 < len(list(recording.frames())) < 1000
        first = min(seen)
        assert len(list(recording.frames(first + 1, first + SECOND))) == 60
        assert [(one.player, one.text) for one in recording.messages(5)] == [("Eko", "Done.")]


async def test_an_island_at_rest_needs_no_physics():
    async def scenario(stage):
        player = await Player.arrive(stage)
        await stage.kind.aclose()
        await player.wait(DAY / SECOND)
        await player.avatar.chat("Quiet here.")
        assert player.seen["tick"] > 60 * 86_400
        assert stage.due() is None
        assert stage.kind.physics.process is None

    await on_island(scenario)


async def test_a_throw_goes_on_when_the_physics_process_is_killed():
    async def scenario(stage):
        player = await Player.arrive(stage)
        await player.fetch("Block_7")
        await player.do("Throw", direction=[0, 1, 0])
        await player.wait(0.5)
        os.kill(stage.kind.physics.process.pid, signal.SIGKILL)
        await player.wait(1.05)
        assert player.things["Block_7"][1] == pytest.approx(19.55, abs=0.1)
        await players.idle(player)
        assert player.things["Block_7"][1] == 0.37

    await on_island(scenario)


async def test_physics_that_keeps_failing_halts_the_world_and_loses_nothing(monkeypatch):
    async def scenario(stage):
        player = await Player.arrive(stage)
        await player.fetch("Block_7")
        await stage.kind.aclose()
        with monkeypatch.context() as patch:
            patch.setattr(sys, "executable", "/bin/false")
            with pytest.raises(Halted, match="failed twice"):
                await player.do("Jump")
        assert await player.do("Throw", direction=[0, 1, 0]) == "ThrowSuccess"

    await on_island(scenario)


PARENT = """
import anyio, time
from tests.world.stages import on_island
async def scenario(stage):
    await stage.join("Eko")
    print(stage.kind.physics.process.pid, flush=True)
    time.sleep(60)
anyio.run(on_island, scenario)
"""


def test_the_physics_process_has_no_secrets_no_terminal_and_ends_with_its_parent():
    environment = {**os.environ, "ANTHROPIC_API_KEY": "hush"}
    command, root = [sys.executable, "-c", PARENT], Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.PIPE) as parent:
        try:
            child = int(parent.stdout.readline())
            assert b"hush" not in Path(f"/proc/{child}/environ").read_bytes()
            assert os.getsid(child) == child
        finally:
            parent.kill()
    for _ in range(200):
        try:
            if Path(f"/proc/{child}/stat").read_text().split()[2] == "Z":
                return
        except (FileNotFoundError, ProcessLookupError):
            return
        time.sleep(0.05)
    pytest.fail("the physics process outlived its parent")


def test_without_pybullet_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pybullet", None)
    with pytest.raises(Halted, match=r"\[island\]"):
        islands()
