"""Scripts, skills and outside minds."""

from collections.abc import Callable

from actors.actor import Actor
from society.capability import Capability
from society.context import Agent
from society.embodiment import stretches
from society.scripts import checks, sandboxes, sections, tool


def _mind(agent: Agent) -> Callable[[Agent], Actor] | None:
    if agent.settings.outside is None:
        return None
    from society.scripts.outside.mind import Outsider
    from society.scripts.outside.player import OutsidePlayer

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
