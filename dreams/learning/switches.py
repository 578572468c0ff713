"""Which of the processes an agent has."""

from dreams.learning.settings import LEARNING
from habitat.agent.context import Agent
from habitat.agent.job import AsyncWork, Job
from habitat.agent.triggers import Trigger
from habitat.feature import features_of

ADOPT = "adopt"
REVIEW = "review"

_PROCESSES = ("experience", "policy", "insight", "metacognition", "affordance", "homeostat")


def is_on(agent: Agent, process: str) -> bool:
    """Return False also for a mind that would never be shown the process's work, or act on it."""
    settings = agent.settings
    learning, granted = settings[LEARNING], settings.wake.tools
    if not (learning.enabled and process in _PROCESSES and getattr(learning, process)):
        return False
    if process == "policy" and not learning.experience:
        return False
    if process in ("policy", "insight") and granted is not None and ADOPT not in granted:
        return False
    return not features_of(agent.society).mind_of(agent)


def learning_job(name: str, trigger: Trigger, work: AsyncWork) -> Job:
    """Return the job that the switch of this name in `[learning]` turns on."""
    return Job(
        name,
        trigger,
        work,
        serves=lambda agent: is_on(agent, name),
        model=lambda agent: agent.settings[LEARNING].model,
        can_wait=name in ("experience", "policy", "insight"),  # The others are for the next wake.
    )
