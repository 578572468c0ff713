"""The daemon's service for sandboxes: whether it can make one, and what one may see and reach."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import anyio

from habitat.agent.context import Agent, Society
from habitat.agent.draft import Draft
from habitat.records import events
from habitat.sandbox.walls import NoSandbox, View
from society.features.embodiment.worlds import stage_of
from society.features.scripts.guards import GuardedAvatar
from society.features.scripts.settings import SCRIPTS, OutsideMind
from world.errors import WorldError

if TYPE_CHECKING:
    from habitat.sandbox.script import Runner
    from habitat.sandbox.window import World

MOST_SCRIPTS_AT_ONCE = 8
_INCIDENT = "no sandbox"


@dataclass(frozen=True, slots=True)
class Sandboxes:
    obstacle: str | None = None
    """Why scripts are off, although they were granted."""
    room: anyio.Semaphore = field(default_factory=lambda: anyio.Semaphore(MOST_SCRIPTS_AT_ONCE))


@asynccontextmanager
async def open_sandboxes(society: Society) -> AsyncIterator[Sandboxes]:
    obstacle = None
    if any(settings[SCRIPTS].enabled for settings in society.config.agents.values()):
        from habitat.sandbox import probe

        found = await probe.obstacle(view_from(society.home), society.wall)
        if obstacle := society.external_facts.observe("sandbox", str | None, found):
            society.store.transact(events.alert_once, _INCIDENT, f"Scripts are off. {obstacle}")
        else:
            society.store.transact(events.end_incident, _INCIDENT, "Scripts are on again.")
    yield Sandboxes(obstacle)


@asynccontextmanager
async def runner_for(agent: Agent) -> AsyncIterator["Runner"]:
    from habitat.sandbox.script import Runner

    society = agent.society
    async with nullcontext() if society.virtual else society.service(Sandboxes).room:
        view = view_from(society.home)
        yield Runner(agent.clock, society.wall, view, agent.settings[SCRIPTS].limits)


def view_from(home: Path, mind: OutsideMind | None = None) -> View:
    return View(hidden=(home,), shared=mind.shared if mind else ())


async def world_of(draft: Draft) -> "World | None":
    """The world's HTTP protocol, for this agent's avatar alone. Raises Unavailable."""
    if (stage := stage_of(draft.agent)) is None:
        return None
    try:
        avatar = await stage.join(draft.agent.name)
    except WorldError as error:
        raise NoSandbox(f"The world cannot be reached: {error}") from None
    from world.http import avatar_app

    return avatar_app(GuardedAvatar(draft, stage, avatar))
