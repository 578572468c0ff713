"""The rhythm of play: stretches of activity, each ending in a reset of context and world."""

from typing import NamedTuple

from actors.schedule import Interval
from actors.time import SECOND, Instant, spell
from habitat.agent.context import Agent
from habitat.prompts import Prompt
from habitat.records import events
from habitat.store.db import Txn
from habitat.store.state import Slot
from society.features.embodiment.settings import PLAY
from society.features.embodiment.trial import trial_of
from society.features.embodiment.worlds import stage_of, world_name
from world.protocol import Reset

_BEGIN, _GOAL, _URGE, _GOAL_URGE, _WARNING = (
    Prompt("society.features.embodiment", f"play-{name}")
    for name in ("begin", "goal", "urge", "goal-urge", "warning")
)


class PlaySession(NamedTuple):
    number: int
    ends: Instant
    warn_at: Instant | None
    trial: int = 0
    """The number of the trial that it is, if any."""


_STRETCH = Slot[PlaySession | None]("stretch", PlaySession | None, None)
_RESET_DUE = Slot[Instant | None]("reset due", int | None, None)
"""By world. Those who share one see it reset once, by whoever begins anew first."""


def is_playing(agent: Agent) -> bool:
    return agent.settings[PLAY].enabled or trial_of(agent) is not None


def current(agent: Agent) -> PlaySession | None:
    stretch = _latest(agent)
    return stretch if stretch is not None and agent.clock.now() < stretch.ends else None


def is_finished(agent: Agent) -> bool:
    """A trial has only the one stretch."""
    return trial_of(agent) is not None and _latest(agent) is not None and current(agent) is None


async def begin(agent: Agent) -> PlaySession:
    store, now, play = agent.store, agent.clock.now(), agent.settings[PLAY]
    last, trial, world = _STRETCH.get(store, agent.name), trial_of(agent), world_name(agent)
    number = last.number + 1 if last else 1
    if trial is not None:
        stretch = PlaySession(number, now + trial.length, None, trial.number)
    else:
        ends = Interval(play.period, agent.society.started).next_after(now)
        stretch = PlaySession(number, ends, ends - play.warning if play.warning else None)
    reset_due, stage = _RESET_DUE.get(store, world), stage_of(agent)
    if reset_due is None or reset_due <= now:
        if reset_due is not None and stage is not None:
            await stage.advance(Reset())
        store.transact(_RESET_DUE.set, world, stretch.ends)

    def record(txn: Txn) -> None:
        _STRETCH.set(txn, agent.name, stretch)
        events.record(txn, "play", f"{agent.name} begins stretch {number}.", agent.name)

    store.transact(record)
    return stretch


def opening(agent: Agent) -> str:
    if (trial := trial_of(agent)) is None:
        return _BEGIN.render(agent.store, agent.name)
    return _GOAL.render(agent.store, agent.name, goal=trial.request, time=spell(trial.length))


def urging(agent: Agent) -> str:
    """In a trial it is toward the goal: free play's urging would call the agent away from it."""
    if (trial := trial_of(agent)) is None:
        return _URGE.render(agent.store, agent.name)
    return _GOAL_URGE.render(agent.store, agent.name, goal=trial.request, time=_time_left(agent))


def warning(agent: Agent) -> str:
    return _WARNING.render(agent.store, agent.name, time=_time_left(agent))


def _time_left(agent: Agent) -> str:
    stretch = current(agent)
    left = 0 if stretch is None else stretch.ends - agent.clock.now()
    return spell(left - left % SECOND)


def _latest(agent: Agent) -> PlaySession | None:
    stretch, trial = _STRETCH.get(agent.store, agent.name), trial_of(agent)
    return stretch if stretch and stretch.trial == (trial.number if trial else 0) else None
