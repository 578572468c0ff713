"""Opening a listening socket."""

import os
import socket

from habitat.errors import Failure


class CannotListen(Failure):
    def __init__(self, host: str, port: int, errno: int, advice: str) -> None:
        self.errno = errno
        self.reason = os.strerror(errno) if errno > 0 else "that is no address of this machine"
        super().__init__(f"Cannot listen on {host}, port {port}: {self.reason}. {advice}".strip())


def listen(host: str, port: int, advice: str = "") -> socket.socket:
    """Return a listening TCP socket. `advice` tells the user where to choose another address."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        raise CannotListen(host, port, getattr(error, "errno", None) or 0, advice) from None
