"""The actors of the night's three jobs: consolidate, publish and tonight."""

from collections.abc import Sequence
from datetime import time, tzinfo
from functools import cache

from actors.schedule import Daily, last_due
from actors.time import HOUR, MINUTE, SECOND, Instant, to_datetime
from dreams.night import publish, tonight
from dreams.night.consolidate import NIGHT_DONE, Consolidate
from habitat.agent.context import SOCIETY_ACTORS, Agent, Society
from habitat.agent.process import run_once
from habitat.agent.support import Support, Thinker
from habitat.records import pulses
from habitat.records.life import BLOCKED
from habitat.store.db import Txn

PUBLISHER = f"{SOCIETY_ACTORS}/publish"
PUBLISH_AFTER = 2 * MINUTE
TONIGHT_AFTER = 5 * MINUTE
_LATE = 5 * MINUTE
_WAIT_FOR_DREAMERS = HOUR


@cache
def _daily(at: time, zone: tzinfo) -> Daily:
    return Daily(at, zone)


def dawns(society: Society) -> Daily:
    return _daily(society.config.file.dreams.at, society.zone)


def _date(society: Society, dawn: Instant) -> str:
    return to_datetime(dawn, society.zone).date().isoformat()


class Dreamer(Thinker):
    role = "dreamer"

    @property
    def model(self) -> str | None:
        return self.agent.settings.dreams.model

    def needed_at(self) -> Instant | None:
        agent = self.agent
        return dawns(agent.society).next_after(NIGHT_DONE.get(agent.store, agent.name))

    async def think(self) -> str:
        agent, society, now = self.agent, self.agent.society, self.agent.clock.now()
        dawn = last_due(dawns(society), NIGHT_DONE.get(agent.store, agent.name), now)
        if dawn is None:
            return "not yet night"
        pulse = "dreams are off"
        if agent.settings.dreams.enabled:
            late = now - dawn > _LATE
            job = Consolidate(agent.name, agent.settings.spine, dawn, _date(society, dawn), late)
            pulse = await run_once(job, agent.store, society.meter, agent.account(self.model))
        agent.store.transact(NIGHT_DONE.set, agent.name, dawn)
        agent.nudge(Tonight.role)
        return pulse


class Tonight(Support):
    role = "tonight"

    def due(self) -> Instant | None:
        store, name = self.agent.store, self.agent.name
        return (
            NIGHT_DONE.get(store, name) + TONIGHT_AFTER if tonight.unqueued(store, name) else None
        )

    async def act(self, requests: Sequence[object]) -> None:
        self.agent.store.transact(self._queue)

    def _queue(self, txn: Txn) -> None:
        if dream := tonight.unqueued(txn, self.agent.name):
            pulses.beat(txn, self.agent.name, self.role, f"queued {tonight.queue(txn, dream)}")


class Publisher:
    """A slow or late dream holds the digest back, up to a point."""

    def __init__(self, society: Society) -> None:
        self._society = society
        self._made = society.clock.now()

    def due(self) -> Instant | None:
        society, now = self._society, self._society.clock.now()
        dawn = self._unpublished_dawn()
        if dawn is None:
            return dawns(society).next_after(self._published_through()) + PUBLISH_AFTER
        waited = now - (dawn if society.virtual else max(dawn, self._made))
        if waited < _WAIT_FOR_DREAMERS and any(_dreaming(a, dawn) for a in society.agents.values()):
            return now + (MINUTE - waited % MINUTE if society.virtual else SECOND)
        return now

    async def act(self, requests: Sequence[object]) -> None:
        society = self._society
        if (dawn := self._unpublished_dawn()) is not None:
            models = {name: agent.settings.model for name, agent in society.agents.items()}
            society.store.transact(publish.publish, dawn, _date(society, dawn), models)

    def _published_through(self) -> Instant:
        return publish.PUBLISHED.get(self._society.store).dawn or self._society.started

    def _unpublished_dawn(self) -> Instant | None:
        ripe = self._society.clock.now() - PUBLISH_AFTER
        return last_due(dawns(self._society), self._published_through(), ripe)


def _dreaming(agent: Agent, dawn: Instant) -> bool:
    store, name = agent.store, agent.name
    is_able = agent.may_think_at(dawn) is not None and BLOCKED.get(store, name) is None
    return is_able and NIGHT_DONE.get(store, name) < dawn
