"""An outside tool within a wake: its fee, its one attempt, and the record of what came back."""

import json
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import astuple, dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from habitat import sources
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.outside_tools import offered_name
from habitat.agent.tool import Effect, Result, Tool
from habitat.approvals import acts
from habitat.errors import BadInput
from habitat.model.protocol import ToolSpec
from habitat.model.replies import InvalidReply
from habitat.money import ledger
from habitat.money.ledger import WORLD, PostingKind, dollars
from habitat.records import events
from habitat.store import inputs
from habitat.store.db import Txn
from habitat.store.state import Slot
from habitat.text import to_json
from society.features.mcp.names import with_real_names
from society.features.mcp.settings import EVERY_TOOL, MCP_GRANTS, MCP_SERVERS, granted

if TYPE_CHECKING:
    from society.features.mcp.client import McpResult, Server

KIND = "mcp"
"""Of the inputs that hold results, and of their origin."""

_UNANSWERED_BEFORE_AN_ALERT = 3
_UNANSWERED = Slot[int]("unanswered", int, 0)


@runtime_checkable
class Repeater(Protocol):
    """The sponsor of a run that starts again from its beginning after a kill."""

    async def once(self, series: str, act: str, make: Callable[[], Awaitable[str]]) -> str | None:
        """Make the next act of a series and return its result, or the one from an earlier start.

        None if that start made another act in its place, or was killed during it.
        """


@dataclass(frozen=True)
class Toolbox:
    servers: Mapping[str, "Server"]

    def tools_of(self, agent: Agent) -> Iterator[Tool]:
        grants = granted(agent.settings[MCP_GRANTS], agent.society.config.file[MCP_SERVERS])
        for name, server in self.servers.items():
            mine = sorted(tool for owner, tool in grants if owner == name)
            if mine and server.tools is None:
                agent.store.transact(_report_outage, server)
            for tool in mine:
                if why := server.lacks(tool):  # It came up too late to be checked at the start.
                    told = f"The grant '{name}.{tool}' gives nothing: {why}"
                    agent.store.transact(events.alert_once, f"{KIND}/{name}.{tool}", told)
            for tool, spec in (server.tools or {}).items():
                if tool in mine or EVERY_TOOL in mine:
                    yield _tool(server, tool, spec)


def _tool(server: "Server", tool: str, spec: ToolSpec) -> Tool:
    if fee := server.config.fee:
        priced = f"{spec.description} Each call costs you {dollars(fee)}."
        spec = ToolSpec(spec.name, priced, spec.parameters)
    parse = partial(_parse, spec, server.config.max_argument_bytes)
    return Tool(spec, Effect.IMMEDIATE, partial(_call, server, tool), parse)


def _parse(spec: ToolSpec, most_bytes: int, arguments: dict[str, Any]) -> dict[str, Any]:
    """The server judges the rest. These are caught before a fee is paid."""
    if missing := [name for name in spec.parameters.get("required", ()) if name not in arguments]:
        raise InvalidReply(f"They lack {', '.join(missing)}.")
    arguments = dict(with_real_names(arguments, [spec.parameters]))
    try:
        size = len(to_json(arguments).encode())
    except ValueError:
        raise InvalidReply("They hold a number too large for JSON.") from None
    if size > most_bytes:
        raise InvalidReply(f"They are larger than the limit of {most_bytes:,} bytes.")
    return arguments


async def _call(server: "Server", tool: str, draft: Draft, arguments: dict[str, Any]) -> Result:
    """Virtual time stands still meanwhile, so agents reach a server in the same order each run."""
    from society.features.mcp.client import ServerUnreachable

    store, agent, fee = draft.agent.store, draft.agent.name, server.config.fee
    memo = f"{server.name}.{tool}"
    if fee:
        if fee > (free := ledger.available(store, agent) - draft.promised_micro_usd):
            raise BadInput(f"It costs {dollars(fee)}, and you have {dollars(max(free, 0))}.")
        store.transact(ledger.move, PostingKind.FEE, agent, WORLD, fee, memo)
        await store.durable()
    try:
        outcome = await _send(server, tool, draft, arguments)
    except ServerUnreachable:
        store.transact(ledger.move, PostingKind.FEE, WORLD, agent, fee, f"{memo}: returned")
        store.transact(_report_outage, server)
        return Result(f"{server.name} cannot be reached now. Nothing was sent.", failed=True)
    asked = {"agent": agent, "wake": draft.id, "tool": tool, "arguments": arguments}
    store.transact(_take_in, server, asked, outcome)
    return Result(outcome.text, sources.outside(KIND, server.name), outcome.failed, fee)


async def _send(
    server: "Server", tool: str, draft: Draft, arguments: dict[str, Any]
) -> "McpResult":
    """A harmless tool is called at every start of a run, which rebuilds a game's state."""
    from society.features.mcp.client import McpResult, ServerUnreachable

    sponsor, name = draft.agent.society.meter.sponsor, offered_name(server.name, tool)
    is_harmless = any(acts.matches(entry, name) for entry in draft.settings.trust.harmless)
    if is_harmless or not isinstance(sponsor, Repeater):
        return await server.call(tool, arguments)

    async def make() -> str:
        try:
            return to_json(astuple(await server.call(tool, arguments)))
        except ServerUnreachable:
            return ""

    told = await sponsor.once(f"{draft.agent.name}/{name}", to_json(arguments), make)
    if told is None:
        why = "It was not sent, as an earlier attempt at this run may have sent it."
        return McpResult(why, failed=True, answered=False)
    if not told:
        raise ServerUnreachable
    return McpResult(*json.loads(told))


def _take_in(txn: Txn, server: "Server", asked: Mapping[str, object], outcome: "McpResult") -> None:
    answer = {"text": outcome.text, "failed": outcome.failed}
    inputs.record(txn, KIND, {"server": server.name, **asked, **answer})
    incident = f"{KIND}/{server.name}"
    _UNANSWERED.set(txn, incident, 0 if outcome.answered else _UNANSWERED.get(txn, incident) + 1)
    if outcome.answered:
        events.end_incident(txn, incident, f"The MCP server {server.name!r} is back.")
    elif (count := _UNANSWERED.get(txn, incident)) >= _UNANSWERED_BEFORE_AN_ALERT:
        told = f"The MCP server {server.name!r} has not answered {count} calls. {outcome.text}"
        events.alert_once(txn, incident, told)


def _report_outage(txn: Txn, server: "Server") -> None:
    told = f"The MCP server {server.name!r} cannot be reached: {server.problem}"
    events.alert_once(txn, f"{KIND}/{server.name}", told)
