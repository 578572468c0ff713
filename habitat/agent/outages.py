"""What an agent does when its model cannot be called: it waits, and never dies of it."""

from actors.time import SECOND, Instant
from habitat.agent.context import Agent
from habitat.model.protocol import Engine
from habitat.money.budget import SwitchedOff
from habitat.money.meter import Unavailable
from habitat.records.life import BLOCKED, Blocked


def behind_fallback(agent: Agent, engine: Engine) -> Unavailable | None:
    """Return the main model's outage when the agent cannot afford this fallback."""
    own = agent.society.engines[agent.settings.model]
    if engine is own:
        return None
    outage = agent.society.meter.outage(own, agent.name)
    why = f"{outage or own.name + ' was out.'} Its fallback, {engine.name}, costs too much."
    return Unavailable(why, (outage and outage.retry_at) or agent.society.wall.now() + SECOND)


def retry_time(agent: Agent, obstacle: Unavailable, model: str | None = None) -> Instant | None:
    """Return when to try again. Virtual time cannot wait for the wall, so its run ends."""
    if isinstance(obstacle, SwitchedOff):
        return obstacle.retry_at
    if obstacle.outage and agent.society.meter.outage(agent.engine(model)) is None:
        return agent.clock.now()
    if agent.society.virtual:
        agent.society.run.stop(str(obstacle), failed=True)
        return None
    return obstacle.retry_at


def block(agent: Agent, obstacle: Unavailable) -> None:
    """Pause the agent until the obstacle may have gone. A virtual run needs someone awake."""
    society, until = agent.society, retry_time(agent, obstacle)
    has_fallback = until is not None and until <= agent.clock.now()
    if isinstance(obstacle, SwitchedOff):
        has_fallback = society.meter.outage(agent.engine(), agent.name) is None
    blocked = None if has_fallback else Blocked(str(obstacle), until)
    agent.store.transact(BLOCKED.set, agent.name, blocked)
    living = (name for name, each in society.agents.items() if each.alive)
    if blocked and society.virtual and all(BLOCKED.get(agent.store, name) for name in living):
        society.run.stop(str(obstacle), failed=True)
