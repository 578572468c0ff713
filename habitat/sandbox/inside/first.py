"""A sandbox's first process: lays out the files, hands over its sockets, runs the command."""

import contextlib
import ctypes
import json
import os
import resource
import signal
import socket
import sys
from pathlib import Path

ADDR_NO_RANDOMIZE = 0x0040000


def main() -> None:
    with socket.socket(fileno=int(sys.argv[1])) as control, control.makefile("rb") as orders:
        plan = json.loads(orders.readline())
        for name, size in plan["files"].items():
            lay_out(Path(name), orders.read(size), plan["seconds"])
        Path("/").chmod(0o555)
        require_process_limit()
        listeners = [socket.create_server(("127.0.0.1", port)).detach() for port in plan["ports"]]
        folders = [os.open(folder, os.O_DIRECTORY) for folder in plan["folders"]]
        handles = [os.pidfd_open(1), *folders, *listeners]
        socket.send_fds(control, [b"."], handles)
        for handle in handles:
            os.close(handle)
    for name, limit in plan["rlimits"].items():
        kind = getattr(resource, name)
        inherited = resource.getrlimit(kind)[1]
        limit = limit if inherited == resource.RLIM_INFINITY else min(limit, inherited)
        resource.setrlimit(kind, (limit, limit))
    os.nice(10)
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    if plan["repeatable"]:  # Addresses show in reprs and decide the order of sets.
        ctypes.CDLL(None).personality(ADDR_NO_RANDOMIZE)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run(plan["command"], plan["environment"]))


def lay_out(path: Path, data: bytes, seconds: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    path.chmod(0o755 if data.startswith(b"#!") else 0o644)
    os.utime(path, (seconds, seconds))


def require_process_limit() -> None:
    """The kernel exempts the machine's root user, whatever it is called in here."""
    inherited = resource.getrlimit(resource.RLIMIT_NPROC)
    resource.setrlimit(resource.RLIMIT_NPROC, (1, inherited[1]))
    try:
        child = os.fork()
    except BlockingIOError:
        resource.setrlimit(resource.RLIMIT_NPROC, inherited)
        return
    if child == 0:
        os._exit(0)
    sys.exit("the kernel will not limit this user's processes")


def run(command: list[str], environment: dict[str, str]) -> int:
    child = os.fork()
    if child == 0:
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        try:
            os.execvpe(command[0], command, environment)
        except OSError as error:
            print(f"{command[0]}: {error.strerror}", file=sys.stderr, flush=True)
        os._exit(127)
    while (ended := os.wait())[0] != child:
        pass
    status = os.waitstatus_to_exitcode(ended[1])
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    main()
