"""Opening the channels that leave the home, for a daemon or for `society doctor`."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.metadata import EntryPoint
from typing import cast

from actors.real_clock import RealClock
from actors.time import SECOND, spell
from habitat.agent.context import Society
from habitat.agent.serving import background
from habitat.errors import BadInput
from habitat.settings.load import Config
from habitat.settings.table import is_reference
from society.features.channels import operators, rooms
from society.features.channels.grants import COMMONS, Grants, tables
from society.features.channels.host import ChannelActor
from society.features.channels.settings import CHANNELS, PERSONA
from world.channels import registry
from world.channels.protocol import (
    OPERATORS,
    Channel,
    ChannelSetting,
    Refused,
    Speaker,
    Unreachable,
)

_LONGEST_CHECK = 20 * SECOND


@dataclass(frozen=True)
class Connections:
    hosts: Sequence[ChannelActor] = ()


def needing_one(grants: Grants) -> list[str]:
    """The channels that leave the home, and that an agent or the operator uses."""
    used = {place.channel for place in grants.members}
    return [
        name
        for name, table in grants.tables.items()
        if table.kind != COMMONS and (name in used or table.operator_room)
    ]


def entry_points_of(config: Config) -> list[EntryPoint]:
    kinds = {str(table.kind) for table in tables(config).values()} - {COMMONS}
    return [entry for kind in sorted(kinds) for entry in registry.of_others(kind)]


def load(
    name: str, config: Config, grants: Grants, secrets: Mapping[str, str], wall: RealClock
) -> Channel:
    """Raises Refused."""
    table = grants.tables[name]

    def secret(variable: str | None) -> str | None:
        if variable and variable not in secrets:
            raise Refused(
                f"{variable} is not set. Put the token in it, or in a systemd credential."
            )
        if variable and not (secrets[variable].isascii() and secrets[variable].isprintable()):
            raise Refused(f"{variable} holds characters that no token has. Copy the token again.")
        return secrets[variable] if variable else None

    speakers = []
    for agent, places in grants.places.items():
        if granted := frozenset(place.room for place in places if place.channel == name):
            persona = config.agents[agent][PERSONA]
            token = secret(persona.token_env) if table.kind == registry.DISCORD else None
            speakers.append(Speaker(agent, persona.name or agent, persona.avatar, granted, token))
    ids = {**table.rooms, **({OPERATORS: table.operator_room} if table.operator_room else {})}
    setting = ChannelSetting(ids, speakers, wall, secret(table.token_env), table.url, table.options)
    if is_reference(table.kind):
        return cast(Channel, config.object_named(table.kind)(setting))
    return registry.load(str(table.kind), setting)


async def check(channel: Channel, wall: RealClock) -> Sequence[str]:
    try:
        with wall.deadline(_LONGEST_CHECK):
            return await channel.check()
    except TimeoutError:
        raise Unreachable(f"It gave no answer within {spell(_LONGEST_CHECK)}.") from None


@asynccontextmanager
async def opened(society: Society) -> AsyncIterator[Connections]:
    """A wrong token stops the start. An outage does not: the society lives on, and catches up."""
    if not society.is_live or not society.config.file[CHANNELS]:
        yield Connections()
        return
    grants, hosts = rooms.grants_of(society), []
    for name in needing_one(grants):
        try:
            channel = load(name, society.config, grants, society.secrets, society.wall)
            hosts.append(ChannelActor(society, name, grants.tables[name], channel, operators.obey))
            await check(channel, society.wall)
        except Refused as refusal:
            raise BadInput(society.scrubber.text(f"channels.{name}: {refusal}")) from None
        except Unreachable as outage:
            hosts[-1].last_error = hosts[-1].explain(outage)
    async with background() as listening:
        for host in hosts:
            listening.start_soon(host.keep_listening)
        yield Connections(hosts)
