"""Memory's work between wakes: it indexes the journal, and distils it into beliefs."""

from dataclasses import replace

from actors.time import MINUTE, Instant
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.job import NO_PULSE, Job, JobRun
from habitat.agent.triggers import NOW, Trigger, birth_of, dawns, last_dawn
from habitat.memory import deeds, intake, keeper, reminded, searching
from habitat.memory.night import PROGRESS, MemoryNight
from habitat.memory.settings import MEMORY
from habitat.store.db import Txn

_AFTER_DAWN = MINUTE


def has_memory(agent: Agent) -> bool:
    return agent.settings[MEMORY].enabled


def take_in_wake(txn: Txn, draft: Draft) -> None:
    """Index the wake's entry as it is written, so that even an agent's last can be recalled."""
    has_deeds = not deeds.RECORDED.isdisjoint(draft.called)
    searching.catch_up(txn, draft.agent, without_deeds="" if has_deeds else draft.call_source)


def _index(txn: Txn, run: JobRun) -> str:
    searching.catch_up(txn, run.agent)
    return NO_PULSE


def _next_batch_or_night(agent: Agent, _: int) -> Instant:
    settings, done = agent.settings[MEMORY], PROGRESS.get(agent.store, agent.name).dawn
    night = dawns(agent.society).next_after(done or birth_of(agent)) + _AFTER_DAWN
    batch = keeper.due(agent.store, agent.name, settings.batch, settings.wait)
    return night if batch is None else min(batch, night)


async def _distil(run: JobRun) -> str:
    """Distil one batch. If none is left from before the dawn, do the night's work."""
    agent, store = run.agent, run.agent.store
    duplicates = searching.duplicates_of(agent)
    dawn = last_dawn(agent, PROGRESS.get(store, agent.name).dawn, _AFTER_DAWN)
    oldest = keeper.due(store, agent.name, batch=1, wait=0)
    if dawn is None or (
        oldest is not None and oldest <= dawn and not keeper.is_idle(store, agent.name)
    ):
        batch, authors = agent.settings[MEMORY].batch, searching.peers_remembered(agent)
        distiller = keeper.BeliefDistiller(agent.name, batch, duplicates, authors)
        engine = agent.engine(agent.settings[MEMORY].model)
        if searching.has_an_embedder(agent) and not engine.small:
            entries, since = distiller.waiting(store, engine), keeper.last_kept(store, agent.name)
            again, suspects = await reminded.again(agent, entries, since)
            older = [*suspects, *await reminded.by(agent, entries)]
            distiller = replace(distiller, reminded_of=older, again=again)
        return await run.process(distiller)
    night = MemoryNight(agent.name, dawn, duplicates)
    store.transact(night.tidy)
    pulse = await run.process(night)
    store.transact(night.finish)
    return f"night: {pulse}"


# It takes in, at a start, the entries that no wake did: those written while memory was off.
INDEXER = Job(
    "scribe",
    Trigger(lambda agent, _: NOW if intake.is_behind(agent.store, agent.name) else None),
    _index,
    serves=has_memory,
    rests=False,
)
DISTILLER = Job(
    "memory",
    Trigger(_next_batch_or_night, after=(INDEXER.name, "dreamer"), follows_wakes=True),
    _distil,
    serves=lambda agent: has_memory(agent) and agent.settings[MEMORY].keeper,
    model=lambda agent: agent.settings[MEMORY].model,
    can_wait=True,
)
