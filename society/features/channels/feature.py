"""Rooms and Discord, merged into each agent's record."""

from collections.abc import Iterator
from functools import partial

from actors.actor import Child
from habitat.agent.context import Society
from habitat.feature import Feature
from habitat.home.hooks import ActsOutside
from habitat.plugins import ChosenEntryPoints
from habitat.settings.load import Config
from society.features.channels import checks, connections, intake, outbox, sections, tables, tool
from society.features.channels.baseline import BASELINE
from society.features.channels.connections import Connections
from society.features.channels.listener import Listener
from society.features.channels.outbox_sender import OutboxSender
from society.features.channels.settings import CHANNEL_GRANTS, CHANNELS, PERSONA


def _hosts(society: Society) -> Iterator[Child]:
    if Connections in society.services:
        for host in society.service(Connections).hosts:
            yield Child(outbox.courier_of(host.name), partial(OutboxSender, host))


def connects(config: Config) -> bool:
    return any((table.kind or name) != "commons" for name, table in config.file[CHANNELS].items())


FEATURE = Feature(
    name="channels",
    settings=(CHANNELS, PERSONA, CHANNEL_GRANTS),
    tables=tables.TABLES,
    serves=Listener.serves,
    sections=sections.SECTIONS,
    tools=tool.tools,
    support=(Listener,),
    hosts=_hosts,
    service=connections.opened,
    connects=connects,
    inputs=intake.HANDLERS,
    validate=checks.validate,
    diagnose=checks.diagnose,
    baseline=BASELINE,
    provides=(ActsOutside(posts=connects), ChosenEntryPoints(connections.entry_points_of)),
)
