"""What is wrong with a config's channels, and what `society doctor` finds in them."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import anyio

from actors.real_clock import RealClock
from habitat.errors import suggest
from habitat.feature import Finding
from habitat.settings.load import Config, fold
from habitat.settings.problems import stated
from habitat.settings.table import is_reference
from society.features.channels import connections, grants, tool
from society.features.channels.grants import COMMONS, Grants
from society.features.channels.settings import (
    CHANNEL_GRANTS,
    CHANNELS,
    PERSONA,
    ChannelConfig,
    check_name,
)
from world.channels import registry
from world.channels.protocol import DIRECT, OPERATORS, Refused, Unreachable

_SNOWFLAKE = re.compile(r"[1-9][0-9]{0,18}")
_BANNED_BY_DISCORD = re.compile(r"clyde|discord|^everyone$|^here$", re.IGNORECASE)
_NEEDING_A_CONNECTION = ("token_env", "operators", "operator_room", "url", "options")
_COPY_IT = "Switch on Developer Mode in Discord, right-click the {}, and copy its id."


def validate(config: Config) -> Iterator[str]:
    tables = grants.tables(config)
    if len(set(map(fold, config.file[CHANNELS]))) < len(config.file[CHANNELS]):
        yield "channels has two tables whose names differ only in letter case. Rename one."
    problems = [p for name, table in tables.items() for p in _in_table(config, name, table)]
    for number, agent in enumerate(config.file.agents, 1):
        for grant in agent[CHANNEL_GRANTS]:
            try:
                grants.granted([grant], tables)
            except ValueError as error:
                problems.append(f"{stated(f'agents[{number}].channels', grant)} {error}")
    yield from problems or _in_personas(config, tables)


def _in_table(config: Config, name: str, table: ChannelConfig) -> Iterator[str]:
    key, society = f"channels.{name}", config.file.society
    for each in (name, *table.rooms):
        try:
            check_name(each)
        except ValueError as error:
            yield f"{stated(key, each)} {error}"
    for room in table.rooms.keys() & {DIRECT, OPERATORS}:
        yield f"{key}.rooms has {room!r}, which is a reserved word. Name the room otherwise."
    if table.kind == COMMONS:
        for extra in (each for each in _NEEDING_A_CONNECTION if getattr(table, each)):
            yield f"{key}.{extra} is no key of a commons, which has no connection. Remove it."
        return
    if not is_reference(table.kind) and table.kind not in (kinds := [COMMONS, *registry.names()]):
        known = suggest(str(table.kind), kinds)
        yield f"{stated(f'{key}.kind', table.kind)} is not a kind of channel. {known}"
    elif society.clock == "virtual" and society.live:
        yield (
            f"{key} needs the real clock, as a virtual day would post in seconds. Set "
            'society.clock = "real"; or society.live = false, to rehearse with no connection.'
        )
    ids = [*table.rooms.values(), *filter(None, [table.operator_room])]
    if len(set(ids)) < len(ids):
        yield f"{key} gives one id to two rooms, counting operator_room. Each needs its own."
    if table.kind == registry.DISCORD:
        yield from _in_discord(config, key, table)


def _in_discord(config: Config, key: str, table: ChannelConfig) -> Iterator[str]:
    ids = [(f"rooms.{room}", room_id, "channel") for room, room_id in table.rooms.items()]
    ids += [("operators", user, "user") for user in table.operators]
    ids += [("operator_room", table.operator_room, "channel")] if table.operator_room else []
    for inner, typed, what in ids:
        if not _SNOWFLAKE.fullmatch(typed):
            yield f"{stated(f'{key}.{inner}', typed)} is not an id. {_COPY_IT.format(what)}"
    if not table.token_env and not any(agent[PERSONA].token_env for agent in config.file.agents):
        yield f'{key}.token_env is missing. Name the variable with the token: "DISCORD_TOKEN".'


def _in_personas(config: Config, tables: Mapping[str, ChannelConfig]) -> Iterator[str]:
    taken: dict[str, str] = {}
    for number, agent in enumerate(config.file.agents, 1):
        key, persona = f"agents[{number}].persona", agent[PERSONA]
        if (agent.count or 1) > 1 and (persona.name or persona.token_env):
            yield f"{key} cannot give one name or token to {agent.count} agents. List them apart."
        shown = persona.name or agent.name
        is_anothers = fold(shown) != fold(agent.name) and config.knows(shown)
        if is_anothers or taken.setdefault(fold(shown), agent.name) != agent.name:
            yield f"{stated(f'{key}.name', shown)} is another agent's name. Choose another."
        for channel in {place.channel for place in grants.granted(agent[CHANNEL_GRANTS], tables)}:
            if tables[channel].kind != registry.DISCORD or persona.token_env:
                continue
            if not tables[channel].token_env:
                yield f"{key}.token_env is missing, and channels.{channel} has no bot to share."
            elif _BANNED_BY_DISCORD.search(shown):
                yield f"{stated(f'{key}.name', shown)} is a name that Discord bans. Set another."


def diagnose(home: Path, config: Config, secrets: Mapping[str, str]) -> Iterator[Finding]:
    granted = Grants(config)
    for name, table in granted.tables.items():
        subject = f"channels.{name}"
        agents = [a for a, places in granted.places.items() if name in dict(places)]
        if not agents and not table.operator_room:
            yield Finding("warning", subject, f'No agent is in it. Give one channels = ["{name}"].')
        elif table.kind == COMMONS:
            yield Finding("ok", subject, f"Its rooms: {', '.join(table.rooms)}.")
        elif not config.file.society.live:
            yield Finding("ok", subject, "It stays closed, as society.live is false.")
        else:
            yield from _visit(name, config, granted, secrets)
        if table.operator_room and not table.operators:
            yield Finding("warning", subject, "Nobody can answer there. Add your id to operators.")
        tools = {agent: config.agents[agent].wake.tools for agent in agents}
        if mute := [
            a for a, names in tools.items() if names is not None and tool.NAME not in names
        ]:
            told = f'{mute[0]} can read and cannot post. To let it, add "post" to wake.tools.'
            yield Finding("warning", subject, told)


def _visit(name: str, config: Config, granted: Grants, secrets: Mapping[str, str]) -> list[Finding]:
    subject, wall = f"channels.{name}", RealClock()
    try:
        channel = connections.load(name, config, granted, secrets, wall)
        problems = anyio.run(connections.check, channel, wall)
    except (Refused, Unreachable) as error:
        return [Finding("error", subject, str(error))]
    warnings = [Finding("warning", subject, problem) for problem in problems]
    return warnings or [Finding("ok", subject, "It logs in, and finds every room.")]
