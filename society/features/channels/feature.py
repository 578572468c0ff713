"""Rooms and Discord, merged into each agent's record."""

from collections.abc import Iterator
from functools import partial

from actors.actor import Child
from habitat.agent.context import Society
from habitat.feature import Capability
from society.features.channels import checks, connections, intake, outbox, sections, tool
from society.features.channels.connections import Connections
from society.features.channels.courier import Courier
from society.features.channels.listener import Listener


def _hosts(society: Society) -> Iterator[Child]:
    if Connections in society.services:
        for host in society.service(Connections).hosts:
            yield Child(outbox.courier_of(host.name), partial(Courier, host))


CHANNELS = Capability(
    concerns=Listener.serves,
    sections=sections.SECTIONS,
    tools=tool.tools,
    support=(Listener,),
    hosts=_hosts,
    service=connections.opened,
    inputs=intake.HANDLERS,
    validate=checks.validate,
    diagnose=checks.diagnose,
)
