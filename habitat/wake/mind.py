"""The agent's own actor: it knows when to wake."""

from collections.abc import Sequence

from actors.time import MINUTE, SECOND, Duration, Instant, iso, spell
from habitat.agent import outages
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.records import actions, events, percepts
from habitat.records.life import BLOCKED, RHYTHM, Rhythm
from habitat.settings.schema import Traits
from habitat.store.db import Db, Txn
from habitat.wake import thinking
from habitat.wake.wake import wake

_LATE = MINUTE


def next_wake(db: Db, name: str, settings: Traits) -> Instant:
    """Something urgent brings it forward, but no nearer the last than the minimum interval."""
    rhythm = RHYTHM.get(db, name)
    if percepts.urgent_kind(db, name) is None:
        return rhythm.next_wake
    # What is urgent stays unread when a wake fails, and must not buy failure after failure.
    rest = settings.heartbeat_bounds[0] << min(rhythm.failures, 20)
    return min(rhythm.next_wake, 0 if rhythm.last_wake is None else rhythm.last_wake + rest)


class Mind:
    """The usual one. Another overrides how it thinks and rests, and shares the wake."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        if actions.has_open_wake(agent.store, agent.name):
            agent.store.transact(actions.close_abandoned, agent.name)

    def due(self) -> Instant | None:
        agent = self.agent
        wanted = next_wake(agent.store, agent.name, agent.settings)
        if blocked := BLOCKED.get(agent.store, agent.name):
            return agent.may_think_at(blocked.until and max(wanted, blocked.until))
        return agent.may_think_at(wanted)

    async def act(self, requests: Sequence[object]) -> None:
        agent = self.agent
        store, now = agent.store, agent.clock.now()
        if obstacle := agent.society.meter.outage(agent.engine()):
            outages.block(agent, obstacle)
            return
        rhythm = RHYTHM.get(store, agent.name)
        if BLOCKED.get(store, agent.name):
            store.transact(BLOCKED.set, agent.name, None)
        elif now - rhythm.next_wake > _LATE:
            store.transact(self._catch_up)
            return
        await self.wake(percepts.urgent_kind(store, agent.name) or rhythm.trigger)

    async def wake(self, trigger: str) -> None:
        await wake(self, trigger)

    async def think(self, draft: Draft) -> str:
        return await thinking.think(draft)

    def rest(self, rhythm: Rhythm) -> tuple[Duration, str]:
        return self.agent.settings.bounded(rhythm.interval), "heartbeat"

    def _catch_up(self, txn: Txn) -> None:
        """However many heartbeats were missed, there is one wake, and not everyone's at once."""
        agent = self.agent
        rhythm = RHYTHM.get(txn, agent.name)
        due = rhythm.next_wake
        gap = f"{agent.name} was due at {iso(due)}, {spell(txn.time - due)} ago."
        events.record(txn, "gap", f"{gap} It wakes once to catch up.", agent.name)
        start = txn.time + agent.stagger(2 * SECOND, rhythm.interval)
        trigger = "catch-up" if rhythm.wakes else rhythm.trigger
        RHYTHM.set(txn, agent.name, rhythm._replace(next_wake=start, trigger=trigger))
