"""The physics process, seen from its parent. It runs in lockstep: one request, one answer.

pybullet holds the GIL and can crash, so it is kept out of the daemon. The process keeps nothing
that matters, since every request carries the state from which to rebuild its island.
"""

import contextlib
import importlib.util
import os
import pickle
import struct
import subprocess
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import anyio
import anyio.abc
from anyio.streams.buffered import BufferedByteReceiveStream

from actors.real_clock import RealClock
from actors.time import MINUTE, SECOND
from world.errors import Halted
from world.island.scene import Scene
from world.island.state import State
from world.protocol import Input

LENGTH = struct.Struct(">I")
_PATIENCE = MINUTE


class Run(NamedTuple):
    """Answered with the new state, the events and the reels.

    The scene and the state travel pickled, because the process seldom needs to open them.
    """

    island: int
    scene: bytes
    state: bytes
    until: int
    inputs: Sequence[Input]


class Photograph(NamedTuple):
    """Answered with a PNG."""

    scene: Scene
    state: State
    player: str


class Fault(NamedTuple):
    """The last answer of a process that has failed."""

    message: str


def pack(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data


def require_pybullet() -> None:
    if importlib.util.find_spec("pybullet") is None:
        raise Halted(
            "The island needs pybullet, which is not installed. In Society's folder, run "
            "`.venv/bin/pip install -e '.[island]'`. It has a wheel only for Python 3.11 on "
            "x86-64 Linux; elsewhere it needs a C++ compiler and about ten minutes."
        )


class Physics:
    """Starts the process when it is first needed, and again if it dies."""

    def __init__(self, wall: RealClock) -> None:
        self._wall = wall
        self._lock = anyio.Lock(fast_acquire=True)
        self.process: anyio.abc.Process | None = None

    async def ask(self, request: Run | Photograph) -> Any:
        async with self._lock:
            # An answer left in the pipe would be taken for the next one.
            with anyio.CancelScope(shield=True):
                for _ in range(2):
                    answer = await self._exchange(request)
                    if not isinstance(answer, Fault):
                        return answer
                    await self.aclose()
        raise Halted(f"The physics process failed twice in a row: {answer.message}")

    async def aclose(self) -> None:
        process, self.process = self.process, None
        if process is not None:
            with anyio.CancelScope(shield=True):
                # Closing its input ends it. If that is cut short, anyio kills it.
                with contextlib.suppress(TimeoutError), self._wall.deadline(2 * SECOND):
                    await process.aclose()

    async def _exchange(self, request: Run | Photograph) -> Any:
        try:
            with self._wall.deadline(_PATIENCE):
                process = self.process = self.process or await _start()
                assert process.stdin is not None
                assert process.stdout is not None
                await process.stdin.send(pack(request))
                answers = BufferedByteReceiveStream(process.stdout)
                (size,) = LENGTH.unpack(await answers.receive_exactly(LENGTH.size))
                return pickle.loads(await answers.receive_exactly(size))
        except TimeoutError:
            return Fault("it did not answer for a minute.")
        except (anyio.IncompleteRead, anyio.BrokenResourceError, anyio.ClosedResourceError):
            return Fault("it ended without a word.")
        except OSError as error:
            return Fault(f"{error}.")


async def _start() -> anyio.abc.Process:
    """Its own session keeps Ctrl-C from it, and it gets none of our environment's secrets."""
    libraries = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
    return await anyio.open_process(
        [sys.executable, "-P", "-m", "world.island.child"],
        env={
            "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
            "OPENBLAS_NUM_THREADS": "1",
            **libraries,
        },
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
