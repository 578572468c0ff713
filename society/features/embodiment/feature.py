from collections.abc import Callable, Iterator

from actors.actor import Actor
from habitat.agent.context import Agent
from habitat.agent.tool import Tool
from habitat.approvals.acts import NoApprovedCalls
from habitat.feature import Feature
from habitat.games import Game
from habitat.home.hooks import AtRest, BeforeFork
from habitat.plugins import ChosenEntryPoints
from society.features.embodiment import (
    checks,
    effects,
    forking,
    log,
    notebook,
    play_sessions,
    rounds,
    sight,
    tables,
    tools,
    trial,
    worlds,
)
from society.features.embodiment.baseline import BASELINE
from society.features.embodiment.play import PlayMind
from society.features.embodiment.settings import NO_WORLD, PLAY, WORLD
from society.worlds.adapter import ClassKind


def _concerns(agent: Agent) -> bool:
    return agent.society.config.file.society.world != NO_WORLD or agent.settings[PLAY].enabled


def _plays_a_game(agent: Agent) -> bool:
    stage = worlds.stage_of(agent) if _concerns(agent) else None
    return stage is not None and isinstance(stage.kind, ClassKind)


def _tools(agent: Agent) -> Iterator[Tool]:
    yield from tools.tools(agent)
    yield from notebook.tools(agent)


def _mind(agent: Agent) -> Callable[[Agent], Actor] | None:
    return PlayMind if play_sessions.is_playing(agent) else None


FEATURE = Feature(
    name="embodiment",
    settings=(WORLD, PLAY),
    tables=tables.TABLES,
    checks=(effects.money_of_nobody,),
    serves=_concerns,
    sections=(*sight.SECTIONS, rounds.SECTION, *notebook.SECTIONS),
    tools=_tools,
    support=(worlds.Body,),
    mind=_mind,
    hosts=worlds.hosts,
    service=worlds.open_worlds,
    inputs={trial.INPUT: trial.on_input},
    provides=(
        # A trial runs in a copy, and the yes was given in the original.
        NoApprovedCalls(lambda agent: trial.trial_of(agent) is not None),
        ChosenEntryPoints(worlds.entry_points_of),
        Game(_plays_a_game, log.heard_in_a_game),
        AtRest(forking.at_rest),
        BeforeFork(forking.check_scene),
    ),
    reruns_in_replay=True,
    validate=checks.validate,
    diagnose=checks.diagnose,
    baseline=BASELINE,
)
