"""Outside tools as a feature: granted in the config, open while the daemon runs."""

import shutil
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import anyio

from actors.real_clock import RealClock
from habitat.agent.context import Agent, Society
from habitat.agent.outside_tools import offered_name
from habitat.agent.tool import Tool
from habitat.errors import BadInput, Failure
from habitat.feature import Feature, Finding
from habitat.home.hooks import ActsOutside
from habitat.model.protocol import ToolSpec
from habitat.secrets import Scrubber
from habitat.settings.load import Config
from habitat.settings.problems import stated
from society.features.mcp.settings import (
    EVERY_TOOL,
    MCP_GRANTS,
    MCP_SERVERS,
    McpConfig,
    check_server_name,
    granted,
)
from society.features.mcp.tools import Repeater, Toolbox

if TYPE_CHECKING:
    from society.features.mcp.client import Server

LISTING = dict[str, ToolSpec] | None


def _validate(config: Config) -> Iterator[str]:
    for name in config.file[MCP_SERVERS]:
        try:
            check_server_name(name)
        except ValueError as error:
            yield f"mcp.{name} {error}"
    for number, table in enumerate(config.file.agents, 1):
        allowed = config.agents[config.members([table.name])[0]].wake.tools
        for grant in table[MCP_GRANTS]:
            said = stated(f"agents[{number}].mcp", grant)
            try:
                [(server, tool)] = granted([grant], config.file[MCP_SERVERS])
            except ValueError as error:
                yield f"{said} {error}"
                continue
            name = offered_name(server, "TOOL" if tool == EVERY_TOOL else tool)
            start = offered_name(server, "") if tool == EVERY_TOOL else name
            if allowed is not None and not any(each.startswith(start) for each in allowed):
                yield f'{said} is shut out by wake.tools. Add "{name}" there.'


def _grants(config: Config) -> list[tuple[str, str]]:
    everyones = {grant for table in config.file.agents for grant in table[MCP_GRANTS]}
    return sorted(set(granted(everyones, config.file[MCP_SERVERS])))


def _check_program(name: str, config: McpConfig, home: Path) -> None:
    if config.command:
        program = config.command[0]
        where = str(home.absolute() / program) if "/" in program else program
        if shutil.which(where, path=config.env.get("PATH")) is None:
            raise BadInput(
                f"[mcp.{name}] runs {program!r}, and there is no such program. "
                "Install it, or give its full path."
            )


def _void_grants(config: Config, server: "Server") -> Iterator[str]:
    for name, tool in _grants(config):
        if name == server.name and (why := server.lacks(tool)):
            yield f"The grant '{name}.{tool}' gives nothing: {why}"


def _unreachable(server: "Server") -> str:
    return f"It cannot be reached: {server.problem} Check [mcp.{server.name}] and the server."


@asynccontextmanager
async def _service(society: Society) -> AsyncIterator[Toolbox]:
    """A home that is not live starts no server, unless it is a run of an experiment."""
    if society.is_live or isinstance(society.meter.sponsor, Repeater):
        async with connected(society) as toolbox:
            yield toolbox
    else:
        for name in society.config.file[MCP_SERVERS]:
            society.external_facts.observe(f"mcp/{name}", LISTING, {})
        yield Toolbox({})


@asynccontextmanager
async def connected(society: Society) -> AsyncIterator[Toolbox]:
    config = society.config
    used = {name: config.file[MCP_SERVERS][name] for name, _ in _grants(config)}
    if not used:
        yield Toolbox({})
        return
    from society.features.mcp.client import open_servers

    for name, table in used.items():
        _check_program(name, table, society.config_folder)
    opening = open_servers(
        used, society.secrets, society.scrubber.text, society.config_folder, society.wall
    )
    async with opening as servers:
        for server in servers.values():
            if server.tools is None and society.virtual:  # Virtual time cannot wait for it.
                raise Failure(f"The MCP server {server.name!r} is needed. {_unreachable(server)}")
            if void := list(_void_grants(config, server)):
                raise BadInput("\n".join(void))
            society.external_facts.observe(f"mcp/{server.name}", LISTING, server.tools)
        yield Toolbox(servers)


def _tools(agent: Agent) -> Iterator[Tool]:
    if Toolbox in agent.society.services:
        yield from agent.society.service(Toolbox).tools_of(agent)


def _diagnose(home: Path, config: Config, secrets: Mapping[str, str]) -> Iterator[Finding]:
    for name in config.file[MCP_SERVERS]:
        subject = f"mcp.{name}"
        try:
            server = anyio.run(_visit, home, name, config.file[MCP_SERVERS][name], secrets)
        except BadInput as error:
            yield Finding("error", subject, str(error))
            continue
        if server.tools is None:
            yield Finding("error", subject, _unreachable(server))
            continue
        yield Finding("ok", subject, f"It offers: {', '.join(server.tools) or 'nothing'}.")
        for void in _void_grants(config, server):
            yield Finding("error", subject, void)
        for tool, why in server.unofferable.items():
            yield Finding("warning", subject, f"{tool!r} is offered to nobody: {why}.")
        if name not in dict(_grants(config)):
            yield Finding("warning", subject, f'No agent may use it. Give one mcp = ["{name}"].')


async def _visit(home: Path, name: str, config: McpConfig, secrets: Mapping[str, str]) -> "Server":
    from society.features.mcp.client import open_servers

    _check_program(name, config, home)
    scrub = Scrubber(secrets.values()).text
    async with open_servers({name: config}, secrets, scrub, home, RealClock()) as servers:
        return servers[name]


FEATURE = Feature(
    name="mcp",
    settings=(MCP_SERVERS, MCP_GRANTS),
    serves=lambda agent: bool(agent.settings[MCP_GRANTS]),
    tools=_tools,
    service=_service,
    connects=lambda config: bool(_grants(config)),
    validate=_validate,
    diagnose=_diagnose,
    provides=(ActsOutside(has_tools=lambda settings: bool(settings[MCP_GRANTS])),),
)
