"""The child process that runs llama.cpp, as the daemon sees it."""

import json
import math
import os
import secrets
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import anyio
from anyio.abc import Process
from anyio.streams.buffered import BufferedByteReceiveStream

from actors.real_clock import RealClock
from actors.time import MINUTE
from habitat.errors import Failure
from habitat.text import to_json

_LOADING_LIMIT = 10 * MINUTE
_MOST_THREADS = 8
_INHERITED = ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES")


class Sizes(NamedTuple):
    context_tokens: int
    slots: int
    cache_mib: int


class LlamaServer:
    def __init__(self, weights: Path, sizes: Sizes, wall: RealClock) -> None:
        self.key = secrets.token_urlsafe()
        """Keeps out the machine's other users."""
        self.process: Process | None = None
        self.has_llguidance = False
        """Whether this build of llama.cpp takes that library's grammars."""
        self._weights = weights
        self._sizes = sizes._asdict()
        self._wall = wall
        self._address = ""
        self._changing = anyio.Lock()

    async def address(self) -> str:
        """Starts the child if it is not running."""
        async with self._changing:
            if self.process is None or self.process.returncode is not None:
                await self.stop()
                try:
                    self._address, self.has_llguidance = json.loads(await self._start())
                except BaseException:
                    await self.stop()
                    raise
            return self._address

    async def stop(self) -> None:
        process, self.process = self.process, None
        if process is not None:
            with suppress(ProcessLookupError):
                process.kill()
            with anyio.CancelScope(shield=True):
                await process.aclose()

    async def _start(self) -> bytes:
        settings = {"path": str(self._weights), "key": self.key, "parent": os.getpid()}
        with tempfile.TemporaryFile() as complaints:
            self.process = process = await anyio.open_process(
                [sys.executable, "-P", str(Path(__file__).with_name("child.py"))],
                stderr=complaints,
                env={name: os.environ[name] for name in _INHERITED if name in os.environ},
                start_new_session=True,  # Ctrl-C is for the daemon, which lets open calls finish.
            )
            assert process.stdin
            assert process.stdout
            try:
                with self._wall.deadline(_LOADING_LIMIT):
                    line = to_json(settings | self._sizes | {"threads": _threads()}) + "\n"
                    await process.stdin.send(line.encode())
                    answer = BufferedByteReceiveStream(process.stdout)
                    return await answer.receive_until(b"\n", 200)
            except (anyio.IncompleteRead, anyio.BrokenResourceError, TimeoutError):
                complaints.seek(0)
                raise Failure(
                    f"llama.cpp could not load {self._weights}: {_reason(complaints.read())}\n"
                    "Check that the file is a whole GGUF model, and that it fits in memory."
                ) from None


def _reason(log: bytes) -> str:
    lines = log.decode(errors="replace").strip().splitlines() or ["it gave no reason"]
    return next((line for line in lines if "error" in line.lower()), lines[-1]).strip()[:300]


def _threads() -> int:
    """With more threads than a container has cores, llama.cpp slows many times over."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores, math.ceil(int(quota) / int(period)))
    return min(cores, _MOST_THREADS)
