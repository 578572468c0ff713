"""Scripts, skills and outside minds."""

from collections.abc import Callable

from actors.actor import Actor
from habitat.agent.context import Agent
from habitat.feature import Feature
from society.features.embodiment import stretches
from society.features.scripts import checks, sandboxes, sections, tool
from society.features.scripts.settings import OUTSIDE, SCRIPTS


def _mind(agent: Agent) -> Callable[[Agent], Actor] | None:
    if agent.settings[OUTSIDE] is None:
        return None
    from society.features.scripts.outside.mind import Outsider
    from society.features.scripts.outside.player import OutsidePlayer

    return OutsidePlayer if stretches.is_playing(agent) else Outsider


FEATURE = Feature(
    name="scripts",
    requires=("embodiment", "approvals", "trust", "judgement"),
    settings=(SCRIPTS, OUTSIDE),
    sections=sections.SECTIONS,
    tools=tool.tools,
    mind=_mind,
    spends=lambda config: any(agent[OUTSIDE] for agent in config.agents.values()),
    service=sandboxes.open_sandboxes,
    validate=checks.validate,
    diagnose=checks.diagnose,
)
