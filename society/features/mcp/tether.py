"""A script that runs a server's command, and ends its process group if the daemon dies.

Its arguments are the daemon's process id and the command. It leads a process group of its own.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress

_LOOK_SECONDS = 0.25
_GRACE_SECONDS = 2


def main(daemon: int, command: list[str]) -> int:
    signal.signal(signal.SIGTERM, lambda *_: None)  # The server gets it too, and is waited for.
    try:
        server = subprocess.Popen(command)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
    os.closerange(0, 2)  # So that the pipes close when the server closes them.
    while os.getppid() == daemon:
        with suppress(subprocess.TimeoutExpired):
            return server.wait(_LOOK_SECONDS)
    os.killpg(0, signal.SIGTERM)
    with suppress(subprocess.TimeoutExpired):
        server.wait(_GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)
    return 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
