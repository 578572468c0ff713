"""What a feature's service needs to work beside the daemon: tasks, and a socket."""

import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
from anyio.abc import TaskGroup

from habitat.errors import Failure


@asynccontextmanager
async def background() -> AsyncIterator[TaskGroup]:
    """Its tasks end with the block. The daemon's own error comes out as it is, not in a group."""
    raised = None
    async with anyio.create_task_group() as tasks:
        try:
            yield tasks
        except Exception as error:
            raised = error
        tasks.cancel_scope.cancel()
    if raised is not None:
        raise raised


def listen(table: str, host: str, port: int) -> socket.socket:
    """`table` is where society.toml gives the address."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        code = getattr(error, "errno", None) or 0
        why = os.strerror(code) if code > 0 else "that is no address of this machine"
        raise Failure(
            f"Cannot listen on {host}, port {port}: {why}. Change host or port under [{table}]."
        ) from None
