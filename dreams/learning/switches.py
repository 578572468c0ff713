"""Which of the processes an agent has."""

from dreams.learning.settings import LEARNING
from habitat.agent.context import Agent, until_settings_change
from habitat.feature import features_of

ADOPT = "adopt"

_PROCESSES = ("experience", "policy", "insight", "metacognition", "affordance", "homeostat")


def is_on(agent: Agent, process: str) -> bool:
    return process in _switched_on(agent)


@until_settings_change
def _switched_on(agent: Agent) -> frozenset[str]:
    """None runs for a mind that would never be shown its work, or could not take it up."""
    settings = agent.settings
    learning, granted = settings[LEARNING], settings.wake.tools
    if not learning.enabled or features_of(agent.society).mind_of(agent):
        return frozenset()
    on = {process for process in _PROCESSES if getattr(learning, process)}
    if granted is not None and ADOPT not in granted:
        on -= {"policy", "insight"}
    return frozenset(on if learning.experience else on - {"policy"})
