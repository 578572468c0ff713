"""Workers, as the coordinator sees them; and those that are processes of this machine.

Run as a module, this is one such process. It does many runs, so Python starts only once.
"""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Hashable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Protocol

from society.lab.experiment.messages import Message, WorkerLost


class WorkerPool(Protocol):
    def hire(self) -> Hashable:
        """Start a worker, whose first message will be Ready."""

    def listen(self, seconds: float) -> list[tuple[Hashable, Message]]:
        """What workers have said. Each waits for its answer, but for one that is Lost."""

    def answer(self, worker: Hashable, reply: object) -> None: ...

    def close(self) -> None:
        """End them all, whatever they are doing."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class LocalPool:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch.resolve()
        self.processes: dict[Connection, subprocess.Popen[bytes]] = {}

    def hire(self) -> Hashable:
        ours, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), str(self._scratch)],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the coordinator alone.
            )
        line = Connection(ours.detach())
        self.processes[line] = process
        return line

    def listen(self, seconds: float) -> list[tuple[Hashable, Message]]:
        ready = wait(list(self.processes), seconds)
        return [(line, self._hear(line)) for line in list(self.processes) if line in ready]

    def answer(self, worker: Hashable, reply: object) -> None:
        assert isinstance(worker, Connection)
        with suppress(OSError):  # It has died, which `listen` will tell.
            worker.send(reply)

    def close(self) -> None:
        for line in list(self.processes):
            self._end(line)

    def _hear(self, line: Connection) -> Message:
        try:
            message: Message = line.recv()
        except (EOFError, OSError):
            return WorkerLost(f"its process ended with status {self._end(line)}")
        return message

    def _end(self, line: Connection) -> int:
        process = self.processes.pop(line)
        process.kill()
        line.close()
        return process.wait()


def _work(line: Connection, scratch: Path) -> None:
    from society.lab.experiment.worker import serve

    def ask(message: Message) -> object:
        line.send(message)
        return line.recv()

    with suppress(EOFError, ConnectionError):
        serve(ask, scratch)


if __name__ == "__main__":
    # In the main thread a daemon would take SIGTERM as a wish to end its run early.
    thread = threading.Thread(target=_work, args=(Connection(int(sys.argv[1])), Path(sys.argv[2])))
    thread.start()
    thread.join()
