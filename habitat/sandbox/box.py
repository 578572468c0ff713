"""One sandbox, from its start to the death of its last process.

Nothing of it is on the machine's disk. Its files are a tmpfs of a fixed size and its sockets are on
its own loopback. Its first process hands us a descriptor for each before the command starts.
"""

import os
import platform
import socket
import subprocess
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field

import anyio
import anyio.abc

from actors.real_clock import RealClock
from actors.time import MILLISECOND, SECOND, Instant
from habitat.sandbox import gauge, pidfd, syscalls, walls
from habitat.sandbox.http import Service
from habitat.sandbox.limits import LimitHit, Limits
from habitat.sandbox.walls import HOME, WORKSPACE, NoSandbox, View
from habitat.text import storable, to_json

WORLD_PORT = 8080
_GAUGE_EVERY = 50 * MILLISECOND
_TIME_TO_START = 30 * SECOND
_FOLDERS = ("/proc", "/dev/shm", WORKSPACE, HOME)
_FURNITURE = {
    "/etc/passwd": f"agent:x:1000:1000::{HOME}:/bin/bash\n".encode(),
    "/etc/group": b"agent:x:1000:\n",
    "/etc/hosts": b"127.0.0.1 localhost sandbox world\n",
    "/run/bin/python": b'#!/bin/sh\nexec python3 "$@"\n',
}
_ENVIRONMENT = {
    "PATH": walls.PATH,
    "HOME": HOME,
    "USER": "agent",
    "SHELL": "/bin/bash",
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "PYTHONPATH": "/run/lib",
    "PYTHONUNBUFFERED": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


@dataclass(frozen=True, slots=True)
class BoxPlan:
    command: Sequence[str]
    view: View
    limits: Limits
    time: Instant
    """When the files seem to have been written."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """By absolute path."""
    environment: Mapping[str, str] = field(default_factory=dict)
    services: Mapping[int, Service] = field(default_factory=dict)
    """By port."""
    repeatable: bool = False
    reserves_memory: bool = False
    """True for runtimes that map far more than they use. Only what they use is then limited."""


class Box:
    """The caller enforces the limit on time, since it knows which clock counts."""

    def __init__(self, handles: Sequence[int]) -> None:
        self._first, self._proc, self._shared_memory, self.workspace, self.home = handles
        self.ended = anyio.Event()
        """Set when every process is dead and all output has been passed on."""
        self.status: int | None = None
        self.stopped: LimitHit | None = None

    def kill(self, why: LimitHit | None = None) -> None:
        if not self.ended.is_set():
            self.stopped = self.stopped or why
            with suppress(ProcessLookupError):  # The kernel kills the rest with the first.
                pidfd.kill(self._first)

    async def _watch(self, limits: Limits, wall: RealClock) -> None:
        while not self.ended.is_set():
            await wall.sleep(_GAUGE_EVERY)
            if why := LimitHit.DISK if self._is_full() else gauge.excess(self._proc, limits):
                self.kill(why)

    async def _follow(
        self, process: anyio.abc.Process, output: int, room: int, take: Callable[[bytes], None]
    ) -> None:
        while data := await _read(output):
            if room > 0:
                take(data[:room])
            room -= len(data)
            if room < 0:
                self.kill(LimitHit.OUTPUT)
        self.status = await process.wait()
        if self._is_full():
            self.kill(LimitHit.DISK)
        self.ended.set()

    def _is_full(self) -> bool:
        return gauge.is_full((self.workspace, self._shared_memory))


@asynccontextmanager
async def running(
    plan: BoxPlan, wall: RealClock, take: Callable[[bytes], None]
) -> AsyncIterator[Box]:
    """Run the command, passing what it prints to `take`. Nothing of it outlives the block."""
    async with AsyncExitStack() as cleanup:
        process, output, handles = await _start(plan, wall, cleanup)
        box = Box(handles[: 1 + len(_FOLDERS)])
        cleanup.push_async_callback(_bury, box, process)
        listeners = [
            cleanup.enter_context(socket.socket(fileno=os.dup(handle)))
            for handle in handles[1 + len(_FOLDERS) :]
        ]
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(box._watch, plan.limits, wall)
                tasks.start_soon(box._follow, process, output, plan.limits.output, take)
                for service, listener in zip(plan.services.values(), listeners, strict=True):
                    tasks.start_soon(service.serve, listener)
                yield box
                tasks.cancel_scope.cancel()
        except ExceptionGroup as group:
            error: Exception = group
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            raise error from error.__cause__


async def _start(
    plan: BoxPlan, wall: RealClock, cleanup: AsyncExitStack
) -> tuple[anyio.abc.Process, int, list[int]]:
    walls.require_programs()
    with ExitStack() as theirs:
        control, their_control = socket.socketpair()
        cleanup.enter_context(control)
        theirs.enter_context(their_control)
        output, their_output = os.pipe()
        cleanup.callback(os.close, output)
        theirs.callback(os.close, their_output)
        os.fchmod(their_output, 0o622)  # Or another user could not open /dev/stdout.
        rules = _pipe_holding(syscalls.program(platform.machine()))
        theirs.callback(os.close, rules)
        command = walls.command_line(
            plan.view, plan.limits.disk, control_fd=their_control.fileno(), filter_fd=rules
        )
        try:
            process = await anyio.open_process(
                command,
                stdin=subprocess.DEVNULL,
                stdout=their_output,
                stderr=their_output,
                pass_fds=(their_control.fileno(), rules),
                cwd="/",
                env={"LANG": "C.UTF-8"},
                start_new_session=True,  # Ctrl-C is for the daemon, which lets open work finish.
                **walls.identity(),
            )
        except OSError as error:
            raise NoSandbox(f"Cannot start {command[0]}: {error.strerror}.") from None
    cleanup.push_async_callback(_reap, process)
    try:
        with wall.deadline(_TIME_TO_START):
            handles = await _hand_over(control, plan)
            if not handles:
                raise NoSandbox(_diagnose(await _read_all(output)))
    except TimeoutError:
        raise NoSandbox("The sandbox took too long to start. Is the machine overloaded?") from None
    for handle in handles:
        os.set_inheritable(handle, False)
        cleanup.callback(os.close, handle)
    return process, output, handles


def _pipe_holding(data: bytes) -> int:
    """Its reading end. The data must fit in a page."""
    reading, writing = os.pipe()
    try:
        os.write(writing, data)
    finally:
        os.close(writing)
    return reading


async def _hand_over(control: socket.socket, plan: BoxPlan) -> list[int]:
    """Send the plan and the files, and receive the descriptors: none if the sandbox failed."""
    files = {**_FURNITURE, "/run/lib/world.py": walls.inside_file("world.py"), **plan.files}
    limits = plan.limits
    orders = {
        "command": [storable(word) for word in plan.command],
        "environment": {**_ENVIRONMENT, **plan.environment},
        "files": {path: len(data) for path, data in files.items()},
        "seconds": plan.time // SECOND,
        "folders": _FOLDERS,
        "ports": list(plan.services),
        "repeatable": plan.repeatable,
        "rlimits": {
            "RLIMIT_CORE": 0,
            "RLIMIT_NOFILE": 4_096 if plan.reserves_memory else 256,
            # A little over, so that the gauge sees the excess and can name it.
            "RLIMIT_NPROC": limits.processes + 2,
            "RLIMIT_CPU": limits.cpu // SECOND + 2,
        }
        | ({} if plan.reserves_memory else {"RLIMIT_DATA": limits.memory}),
    }
    control.setblocking(False)
    try:
        for part in (to_json(orders).encode() + b"\n", *files.values()):
            unsent = memoryview(part)
            while unsent:
                await anyio.wait_writable(control)
                unsent = unsent[control.send(unsent) :]
        await anyio.wait_readable(control)
        return socket.recv_fds(control, 1, 1 + len(_FOLDERS) + len(plan.services))[1]
    except ConnectionError:
        return []


def _diagnose(output: bytes) -> str:
    said = output.decode(errors="replace").strip().rpartition("\n")[2] or "no reason was given"
    fixes = {
        "Unknown option": "Install bubblewrap 0.8 or later.",
        "No space left": "Raise the limit on its disk.",
        "source path": "What it shares must be readable by this user or, under root, by `nobody`.",
        "will not limit": "Run Society as an ordinary user.",
    }
    fix = next(
        (fix for sign, fix in fixes.items() if sign in said),
        "It needs user namespaces, which a container, AppArmor or a sysctl may forbid; "
        "see docs/scripts.md.",
    )
    return f"The sandbox could not start ({said}). {fix}"


async def _read(pipe: int) -> bytes:
    await anyio.wait_readable(pipe)
    return os.read(pipe, 65_536)


async def _read_all(pipe: int) -> bytes:
    data = b""
    while more := await _read(pipe):
        data += more
    return data


async def _bury(box: Box, process: anyio.abc.Process) -> None:
    box.kill()
    with anyio.CancelScope(shield=True):
        await process.wait()


async def _reap(process: anyio.abc.Process) -> None:
    with anyio.CancelScope(shield=True):
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
        await process.aclose()
