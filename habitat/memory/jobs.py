"""Memory's two jobs: one indexes the journal, and one distils it into beliefs."""

from actors.time import MINUTE, Instant
from habitat.agent.context import Agent
from habitat.agent.job import NO_PULSE, Job, JobRun
from habitat.agent.triggers import NOW, Trigger, birth_of, dawns, last_dawn, when
from habitat.life.sections import FRAMES, HOW, QUESTION
from habitat.memory import intake, keeper
from habitat.memory.duplicates import DuplicateFilter
from habitat.memory.night import PROGRESS, MemoryNight
from habitat.memory.settings import MEMORY
from habitat.store.db import Txn

_AFTER_DAWN = MINUTE


def take_in(agent: Agent) -> None:
    if intake.is_behind(agent.store, agent.name):
        agent.store.transact(_catch_up, agent)


def _catch_up(txn: Txn, agent: Agent) -> None:
    settings = agent.settings[MEMORY]
    # Only the full keeper has a use for the record that something was sent.
    with_sendings = settings.keeper and not agent.engine(settings.model).small
    intake.catch_up(txn, agent.name, _briefing(agent), with_sendings)


def _briefing(agent: Agent) -> list[str]:
    """Return the fixed text of the agent's prompts, which it may parrot."""
    spine, small = agent.settings.spine, agent.engine().small
    prompts = FRAMES[agent.settings.wake.framing], HOW, QUESTION
    return [spine, *(p.render(agent.store, agent.name, small=small, spine=spine) for p in prompts)]


def has_memory(agent: Agent) -> bool:
    return agent.settings[MEMORY].enabled


def _index(txn: Txn, run: JobRun) -> str:
    _catch_up(txn, run.agent)
    return NO_PULSE


def _next_batch_or_night(agent: Agent, _: int) -> Instant:
    settings, done = agent.settings[MEMORY], PROGRESS.get(agent.store, agent.name).dawn
    night = dawns(agent.society).next_after(done or birth_of(agent)) + _AFTER_DAWN
    batch = keeper.due(agent.store, agent.name, settings.batch, settings.wait)
    return night if batch is None else min(batch, night)


async def _distil(run: JobRun) -> str:
    """Distil one batch. If none is left from before the dawn, do the night's work."""
    agent, store = run.agent, run.agent.store
    duplicates = DuplicateFilter(store, agent.name, _briefing(agent))
    dawn = last_dawn(agent, PROGRESS.get(store, agent.name).dawn, _AFTER_DAWN)
    oldest = keeper.due(store, agent.name, batch=1, wait=0)
    if dawn is None or (oldest is not None and oldest <= dawn):
        return await run.process(
            keeper.BeliefDistiller(agent.name, agent.settings[MEMORY].batch, duplicates)
        )
    night = MemoryNight(agent.name, dawn, duplicates)
    store.transact(night.tidy)
    pulse = await run.process(night)
    store.transact(night.finish)
    return f"night: {pulse}"


# It calls no model and never rests, so that even an agent's last entry can be recalled at once.
INDEXER = Job(
    "scribe",
    when(lambda agent: NOW if intake.is_behind(agent.store, agent.name) else None),
    _index,
    serves=has_memory,
    rests=False,
)
DISTILLER = Job(
    "memory",
    Trigger(_next_batch_or_night, after=(INDEXER.name, "dreamer")),
    _distil,
    serves=lambda agent: has_memory(agent) and agent.settings[MEMORY].keeper,
    model=lambda agent: agent.settings[MEMORY].model,
)
