"""What a feature's service needs to work beside the daemon: tasks, and a socket."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
from anyio.abc import TaskGroup

from habitat import sockets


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
    """Listen at the address that `table` gives in society.toml."""
    return sockets.listen(host, port, f"Change host or port under [{table}].")
