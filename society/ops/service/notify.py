"""The notify protocol, by which a daemon tells systemd how it is. See sd_notify(3)."""

import os
import socket
from collections.abc import Mapping
from dataclasses import dataclass

import structlog

from actors.time import Duration

_LONGEST_VALUE = 600
"""In characters. systemd drops a message of over 4,096 bytes."""


@dataclass
class Notifier:
    address: str | None
    """None without a service manager, and then nothing is sent."""
    watchdog: Duration | None = None
    """How long a silence the manager allows."""
    _is_heard: bool = True

    @staticmethod
    def of(environment: Mapping[str, str]) -> "Notifier":
        address = environment.get("NOTIFY_SOCKET", "")
        if not address.startswith(("/", "@")):
            return Notifier(None)
        limit = environment.get("WATCHDOG_USEC", "")
        is_ours = environment.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
        return Notifier(
            f"\0{address[1:]}" if address.startswith("@") else address,
            int(limit) or None if is_ours and limit.isdecimal() else None,
        )

    def send(self, **fields: object) -> bool:
        """Whether it was taken. A manager that is busy or gone never holds the society up."""
        if self.address is None:
            return True
        lines = (
            f"{key}={' '.join(str(value).replace(chr(0), '').split())[:_LONGEST_VALUE]}"
            for key, value in fields.items()
        )
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.setblocking(False)
                channel.sendto("\n".join(lines).encode(errors="replace"), self.address)
        except OSError as error:
            if self._is_heard:
                structlog.get_logger().warning("notice", text=f"systemd does not hear us: {error}")
            self._is_heard = False
        else:
            self._is_heard = True
        return self._is_heard
