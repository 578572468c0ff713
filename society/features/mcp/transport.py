"""The way to a server: a child's standard streams, or HTTP."""

import os
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import anyio
import httpx2
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from habitat.settings.models import is_loopback
from society.features.mcp import lines, tether
from society.features.mcp.settings import McpConfig
from society.models.reply_size import limit_size

_KEPT_BYTES = 8_000
# Where a child may write. Under a system unit, the usual places are read-only.
_FOLDERS = ("TMPDIR", "XDG_CACHE_HOME", "npm_config_cache", "UV_TOOL_DIR", "UV_PYTHON_INSTALL_DIR")


class Transport:
    def __init__(self, config: McpConfig, keys: Mapping[str, str], home: Path) -> None:
        self._config = config
        self._keys = {name: keys[name] for name in config.key_names}
        self._home = home
        self._complaints = b""

    @property
    def complaint(self) -> str:
        """The child's last line on standard error, or the HTTP status that refused us."""
        return self._complaints.decode(errors="replace").strip().rpartition("\n")[2]

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[Any]:
        self._complaints = b""
        url, command = self._config.url, self._config.command
        async with self._http(url) if url else self._child(*command or ()) as streams:
            yield streams

    @asynccontextmanager
    async def _http(self, url: str) -> AsyncIterator[Any]:
        async def note_refusal(response: httpx2.Response) -> None:
            if response.is_error and response.request.method == "POST":
                self._complaints = f"HTTP {response.status_code}".encode()

        token = self._keys.get(self._config.api_key_env or "")
        async with (
            httpx2.AsyncClient(
                headers={"authorization": f"Bearer {token.strip()}"} if token else {},
                timeout=None,
                trust_env=not is_loopback(url),
                event_hooks={"response": [limit_size, note_refusal]},
            ) as http,
            streamable_http_client(url, http_client=http, keep_open_on_network_error=True) as both,
        ):
            yield both

    @asynccontextmanager
    async def _child(self, program: str, *arguments: str) -> AsyncIterator[Any]:
        """It gets its own secrets, and otherwise only such variables as PATH and HOME."""
        folders = {name: os.environ[name] for name in _FOLDERS if name in os.environ}
        child = StdioServerParameters(
            command=sys.executable,
            args=["-I", "-S", tether.__file__, str(os.getpid()), program, *arguments],
            env=folders | self._config.env | self._keys,
            cwd=self._home,
            encoding=lines.ENCODING,
        )
        ours, theirs = os.pipe()
        os.set_blocking(ours, False)
        with os.fdopen(ours, "rb") as _, os.fdopen(theirs, "w") as errors:
            try:
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(self._listen, ours)
                    async with stdio_client(child, errors) as streams:
                        yield streams
                    tasks.cancel_scope.cancel()
            finally:
                self._hear(ours)

    async def _listen(self, pipe: int) -> None:
        """Only the end is kept: it may hold secrets, and over weeks would fill a disk."""
        while True:
            await anyio.wait_readable(pipe)
            self._hear(pipe)

    def _hear(self, pipe: int) -> None:
        try:
            self._complaints = (self._complaints + os.read(pipe, 65_536))[-_KEPT_BYTES:]
        except BlockingIOError:
            return
