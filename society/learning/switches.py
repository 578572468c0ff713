"""Which of the processes an agent has."""

from society.context import Agent

ADOPT = "adopt"


def is_on(agent: Agent, process: str) -> bool:
    """None runs for a mind that would never be shown its work, or could not take it up."""
    settings = agent.settings
    learning, granted = settings.learning, settings.wake.tools
    if not learning.enabled or settings.outside is not None or settings.play.enabled:
        return False
    if process in ("policy", "insight") and granted is not None and ADOPT not in granted:
        return False
    return bool(getattr(learning, process)) and (process != "policy" or learning.experience)
