"""Runs a trial in a home that was forked for it, and scores the world at its end."""

from dataclasses import dataclass
from pathlib import Path

from actors.time import SECOND, Duration
from habitat.agent.context import Agent, Society
from habitat.errors import Failure
from habitat.feature import features_of
from habitat.home import homes
from habitat.records.life import BLOCKED, LIFE
from habitat.store.replay_log import REFEREED
from society.features.embodiment import trial
from society.features.embodiment.worlds import explained, stage_of
from society.runtime import daemon
from society.runtime.side_budget import SideBudget
from world.island.goals import Goal
from world.island.world import Island

_LOOK_EVERY = 10 * SECOND


@dataclass(frozen=True)
class TrialScore:
    agent: str
    score: float
    calls: int
    real_micro_usd: int
    hindrance: str | None
    """What kept the agent from using all of its time."""


async def judge(home: Path, copy: Path, name: str, goal: Goal, length: Duration) -> TrialScore:
    """A trial in the copy, paid for under the caps of its home."""
    name = appoint(copy, name, goal, length)
    budget = SideBudget.of(home, homes.load_config(copy), name, "goal")
    async with daemon.started(copy, sponsor=budget) as society:
        return await hold(society, name, goal, length)


def appoint(copy: Path, name: str, goal: Goal, length: Duration) -> str:
    """Before the copy's daemon starts. Returns the agent's name as the home spells it."""
    payload = {"agent": name, "request": goal.request, "length": length}
    return homes.submit(copy, trial.INPUT, payload)


async def hold(
    society: Society, name: str, goal: Goal, length: Duration, watcher: daemon.Watcher | None = None
) -> TrialScore:
    """The trial that was appointed. Raises Failure if it has no score."""
    agent, clock, store = society.agent(name), society.clock, society.store
    stage, ends = stage_of(agent), clock.now() + length
    assert stage is not None
    first_call = store.value("SELECT coalesce(max(id), 0) FROM calls")
    final: list[float] = []

    def score() -> float:
        assert isinstance(stage.world, Island)
        with explained():
            return goal.score(stage.world.scene, stage.world.state, length)

    async def look() -> None:
        await stage.advance()
        is_over = clock.now() >= ends or (goal.is_race and score() > 0)
        society.external_facts.record(REFEREED, [name, is_over])
        if is_over:
            final.append(score())
            store.transact(LIFE.set, name, LIFE.get(store, name)._replace(paused=True))
            society.run.stop("the trial is over")
        else:
            clock.at(min(clock.now() + _LOOK_EVERY, ends), "society/referee", look)

    score()  # A scene that does not suit the goal is refused before anything is spent.
    clock.at(clock.now(), "society/referee", look)
    await daemon.live(society, daemon.Limit(until=ends + _LOOK_EVERY), watcher)
    if not final:
        raise Failure(f"The trial has no score, since it ended early: {society.run.stop_reason}.")
    return _verdict(agent, final[0], first_call)


def _verdict(agent: Agent, score: float, first_call: int) -> TrialScore:
    store, name = agent.store, agent.name
    blocked, standing = BLOCKED.get(store, name), LIFE.get(store, name)
    broke = standing.died is not None or standing.starving is not None
    hindrance = f"{name} ran out of money." if broke else blocked.why if blocked else None
    made, answered, spent, last_words = store.row(
        "SELECT count(*), total(outcome = 'ok'), total(micro_usd * paid), max(detail)"
        " FROM calls WHERE id > ?",
        first_call,
    )
    if not answered and not features_of(agent.society).is_outside(
        agent.settings
    ):  # A program can play with no model.
        why = hindrance or last_words or "No model call finished."
        raise Failure(f"The trial has no score, since {name} never got to act. {why}")
    return TrialScore(name, score, made, int(spent), hindrance)
