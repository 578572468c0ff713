from collections.abc import Callable, Iterator

from actors.actor import Actor
from society.agent.tool import Tool
from society.capability import Capability
from society.config.world import NO_WORLD
from society.context import Agent
from society.embodiment import checks, notebook, sight, stretches, tools, trial, worlds
from society.embodiment.play import Player


def _concerns(agent: Agent) -> bool:
    return agent.society.config.file.society.world != NO_WORLD or agent.settings.play.enabled


def _tools(agent: Agent) -> Iterator[Tool]:
    yield from tools.tools(agent)
    yield from notebook.tools(agent)


def _mind(agent: Agent) -> Callable[[Agent], Actor] | None:
    return Player if stretches.is_playing(agent) and agent.settings.outside is None else None


EMBODIMENT = Capability(
    concerns=_concerns,
    sections=(*sight.SECTIONS, *notebook.SECTIONS),
    tools=_tools,
    support=(worlds.Body,),
    mind=_mind,
    hosts=worlds.hosts,
    service=worlds.open_worlds,
    inputs={trial.INPUT: trial.on_input},
    validate=checks.validate,
    diagnose=checks.diagnose,
)
