"""Scripts, skills and outside minds."""

from collections.abc import Callable

from actors.actor import Actor
from actors.time import Duration
from dreams.developer.bench import TestBench
from habitat.agent.context import Agent
from habitat.feature import Feature
from habitat.settings.load import Config
from society.features.embodiment import play_sessions
from society.features.scripts import checks, sandboxes, sections, tool
from society.features.scripts.settings import OUTSIDE, SCRIPTS
from society.runtime.care.stalls import LongTurns


def _mind(agent: Agent) -> Callable[[Agent], Actor] | None:
    if agent.settings[OUTSIDE] is None:
        return None
    from society.features.scripts.outside.mind import Outsider
    from society.features.scripts.outside.player import OutsidePlayer

    return OutsidePlayer if play_sessions.is_playing(agent) else Outsider


def _longest_turn(config: Config) -> Duration:
    agents = config.agents.values()
    scripts = (agent[SCRIPTS].time * agent.wake.steps for agent in agents if agent[SCRIPTS].enabled)
    minds = (mind.time for agent in agents if (mind := agent[OUTSIDE]))
    return max([0, *scripts, *minds])


_BENCH = TestBench(
    lambda a: a.settings[SCRIPTS].enabled,
    tool.is_granted,
    sandboxes.runner_for,
    sections.world_help,
)

FEATURE = Feature(
    name="scripts",
    after=("embodiment",),  # An outside mind at play replaces the usual player.
    requires=("embodiment", "approvals", "trust", "judgement"),
    settings=(SCRIPTS, OUTSIDE),
    sections=sections.SECTIONS,
    tools=tool.tools,
    mind=_mind,
    mind_is_outside=lambda settings: settings[OUTSIDE] is not None,
    spends=lambda config: any(agent[OUTSIDE] for agent in config.agents.values()),
    service=sandboxes.open_sandboxes,
    provides=(_BENCH, LongTurns(_longest_turn)),
    reruns_in_replay=True,
    validate=checks.validate,
    diagnose=checks.diagnose,
)
