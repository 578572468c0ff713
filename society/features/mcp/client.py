"""One MCP server, which may be dead, hung or wordy without harm to the society."""

import logging
import math
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio
from anyio.abc import TaskGroup, TaskStatus
from mcp import Client, MCPError, types
from pydantic import ValidationError

from actors.real_clock import RealClock
from actors.time import MINUTE, SECOND, Instant, spell
from habitat.errors import BadInput, suggest
from habitat.model.protocol import ToolSpec
from habitat.text import storable, to_json
from society.features.mcp.offers import offer
from society.features.mcp.portable import Unofferable
from society.features.mcp.settings import EVERY_TOOL, McpConfig
from society.features.mcp.transport import Transport

MAX_TOOLS = 1_000
REST = 30 * SECOND
"""How long a server that could not be reached is left alone."""

_LEAST_TIME_TO_START = MINUTE
_LONGEST_PROBE = 10 * SECOND


class ServerUnreachable(Exception):
    """Nothing was sent."""


@dataclass(frozen=True, slots=True)
class McpResult:
    text: str
    failed: bool
    answered: bool = True


@dataclass(frozen=True, slots=True)
class _Line:
    client: Client
    scope: anyio.CancelScope
    closed: anyio.Event


class Server:
    """Takes one call at a time. Each text that it gives has been through `scrub`."""

    def __init__(
        self,
        name: str,
        config: McpConfig,
        transport: Transport,
        scrub: Callable[[str], str],
        tasks: TaskGroup,
        wall: RealClock,
    ) -> None:
        self.name = name
        self.config = config
        self.tools: dict[str, ToolSpec] | None = None
        """As first listed: a server cannot change what agents were offered while they run."""
        self.unofferable: dict[str, str] = {}
        self.problem = ""
        """Why it could not be reached, if the last attempt failed."""
        self._transport = transport
        self._scrub = scrub
        self._tasks = tasks
        self._wall = wall
        self._line: _Line | None = None
        self._resting_until: Instant = 0
        self._turn = anyio.Lock()

    def lacks(self, tool: str) -> str | None:
        """Why it cannot offer the tool, if that is known."""
        if self.tools is None or tool == EVERY_TOOL or tool in self.tools:
            return None
        if why := self.unofferable.get(tool):
            return f"{why}."
        return f"the server has no such tool. {suggest(tool, self.tools)}"

    async def reach(self) -> None:
        """Sets `tools`, or else `problem`."""
        async with self._turn:
            with suppress(ServerUnreachable):
                await self._client()

    async def keep_trying(self) -> None:
        """A server may come up after the daemon does."""
        while self.tools is None:
            await self._wall.sleep(REST)
            await self.reach()

    async def call(self, tool: str, arguments: dict[str, Any]) -> McpResult:
        """Sent once, or not at all with Unreachable."""
        async with self._turn:
            client = await self._client()
            try:
                with self._wall.deadline(self.config.timeout):
                    result = await client.call_tool(tool, arguments)
            except TimeoutError:
                why = f"No answer came in {spell(self.config.timeout)}. It may have taken effect."
                return McpResult(why, failed=True, answered=False)
            except Exception as error:  # Whatever a stranger's server does to the SDK.
                lost = not isinstance(error, MCPError) or error.code == types.CONNECTION_CLOSED
                doubt = " It may have taken effect." if lost else ""
                return McpResult(
                    self._limited(f"The call failed: {_words(error)}.{doubt}"), True, not lost
                )
        return McpResult(self._limited(_text(result)), result.is_error)

    async def _client(self) -> Client:
        """One that has just answered, so that no call is lost on a line already dead."""
        if line := self._line:
            with suppress(Exception), self._wall.deadline(_LONGEST_PROBE):
                await line.client.list_tools()
                return line.client
            self._line = None
            line.scope.cancel()
            await line.closed.wait()
        if self._wall.now() < self._resting_until:
            raise ServerUnreachable(self.problem)
        try:
            line = await self._tasks.start(self._hold_line)
        except Exception as error:
            why = " ".join(filter(None, [f"{_words(error)}.", self._transport.complaint]))
            self.problem = self._scrub(storable(why))[:400]
            self._resting_until = self._wall.now() + REST
            raise ServerUnreachable(self.problem) from None
        assert isinstance(line, _Line)
        self._line, self.problem = line, ""
        return line.client

    async def _hold_line(self, task_status: TaskStatus[_Line]) -> None:
        """In a task of its own, since the SDK's errors end the task that opened the client."""
        closed, started = anyio.Event(), False
        try:
            with self._wall.deadline(max(self.config.timeout, _LEAST_TIME_TO_START)) as scope:
                opened = self._transport.opened()
                async with Client(opened, cache=None, validate_tool_results=False) as client:
                    await self._learn_tools(client)
                    scope.deadline, started = math.inf, True
                    task_status.started(_Line(client, scope, closed))
                    await anyio.sleep_forever()
        except Exception:
            if not started:
                raise
        finally:
            closed.set()

    async def _learn_tools(self, client: Client) -> None:
        page = await client.list_tools()
        listed = list(page.tools)
        while page.next_cursor and len(listed) <= MAX_TOOLS:
            page = await client.list_tools(cursor=page.next_cursor)
            listed += page.tools
        if len(listed) > MAX_TOOLS:
            raise ValueError(f"it lists more than the limit of {MAX_TOOLS:,} tools")
        if self.tools is not None:
            return
        self.tools = {}
        for tool in sorted(listed, key=lambda tool: tool.name):
            try:
                self.tools[tool.name] = offer(
                    self.name, tool.name, tool.description or "", tool.input_schema, self._scrub
                )
            except Unofferable as why:
                self.unofferable[self._scrub(tool.name)] = str(why)

    def _limited(self, text: str) -> str:
        """Scrubbed first, since half a secret would not be recognised."""
        data, limit = self._scrub(storable(text)).encode(), self.config.max_result_bytes
        cut = f"\n[Cut at {limit:,} of {len(data):,} bytes.]" if len(data) > limit else ""
        return data[:limit].decode(errors="ignore") + cut


def _check_keys(name: str, config: McpConfig, keys: Mapping[str, str]) -> None:
    for variable in config.key_names:
        if not keys.get(variable):
            raise BadInput(
                f"[mcp.{name}] needs {variable}, which is not set. "
                f"Export {variable}, or give the service a credential of that name."
            )


@asynccontextmanager
async def open_servers(
    configs: Mapping[str, McpConfig],
    keys: Mapping[str, str],
    scrub: Callable[[str], str],
    home: Path,
    wall: RealClock,
) -> AsyncIterator[dict[str, Server]]:
    """Each has been tried once. One that failed has a `problem`, and is tried again later."""
    for name, config in configs.items():
        _check_keys(name, config, keys)
    # The SDK logs what it cannot parse with the middle left out, which hides a secret from `scrub`.
    for logger in ("mcp", "client"):  # The second is its session's.
        logging.getLogger(logger).setLevel(logging.CRITICAL + 1)
    raised = None
    async with anyio.create_task_group() as tasks:
        servers = {
            name: Server(name, config, Transport(config, keys, home), scrub, tasks, wall)
            for name, config in configs.items()
        }
        async with anyio.create_task_group() as first_tries:
            for server in servers.values():
                first_tries.start_soon(server.reach)
        for server in servers.values():
            tasks.start_soon(server.keep_trying)
        try:
            yield servers
        except Exception as error:  # Kept out of the task group, which would wrap it.
            raised = error
        tasks.cancel_scope.cancel()
    if raised is not None:
        raise raised


def _text(result: types.CallToolResult) -> str:
    parts = []
    for block in result.content:
        if isinstance(block, types.ResourceLink):
            parts.append(f"[A link to {block.uri}]")
        else:
            text = getattr(getattr(block, "resource", block), "text", None)
            parts.append(f"[{block.type}, not shown]" if text is None else text)
    if not parts and result.structured_content is not None:
        return to_json(result.structured_content)
    return "\n".join(parts)


def _words(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, ValidationError):  # Its text holds pieces of the input.
        return "Its answer does not follow the protocol"
    if isinstance(error, TimeoutError):
        return "No answer came in time"
    return str(error).strip().rstrip(".") or type(error).__name__
