"""Scripts, skills and outside minds."""

from collections.abc import Callable

from actors.actor import Actor
from habitat.agent.context import Agent
from habitat.feature import Capability
from society.features.embodiment import stretches
from society.features.scripts import checks, sandboxes, sections, tool


def _mind(agent: Agent) -> Callable[[Agent], Actor] | None:
    if agent.settings.outside is None:
        return None
    from society.features.scripts.outside.mind import Outsider
    from society.features.scripts.outside.player import OutsidePlayer

    return OutsidePlayer if stretches.is_playing(agent) else Outsider


SCRIPTS = Capability(
    sections=sections.SECTIONS,
    tools=tool.tools,
    steady_tools=True,
    mind=_mind,
    service=sandboxes.open_sandboxes,
    validate=checks.validate,
    diagnose=checks.diagnose,
)
