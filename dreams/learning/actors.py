"""The actors of learning. Each is paced by its agent's wakes, so a quiet agent pays little."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import islice
from typing import Any

from actors.time import HOUR, MINUTE, Instant
from dreams.learning import affordance, drives, episodes, insight, rulebook, ruts, suggestions
from dreams.learning.experience import APPRAISED_THROUGH, Critic
from dreams.learning.metacognition import Metacognition
from dreams.learning.policy import Revision
from dreams.learning.settings import LEARNING
from dreams.learning.switches import ADOPT, is_on
from dreams.night.jobs import dawns
from habitat.agent import pages
from habitat.agent.context import Agent
from habitat.agent.process import Process, run_once
from habitat.agent.support import Support, Thinker
from habitat.agent.vitals import at_next_wake
from habitat.approvals import selves
from habitat.feature import features_serving
from habitat.life.tools.inward import MAX_SELF_CHARACTERS
from habitat.memory.settings import MEMORY
from habitat.records import documents, journal, pulses
from habitat.records.life import LIFE, RHYTHM
from habitat.store.db import Txn
from habitat.store.state import Slot

_LOOKED_THROUGH = Slot[int]("looked through", int, 0)
"""By agent and role: its last wake, or for policy its last episode."""
_POLICY_AFTER_DAWN = 3 * MINUTE
_INSIGHT_AFTER_DAWN = 4 * MINUTE
_WAKES_TO_A_READING = 4
_READING_LASTS = 8 * HOUR
_BATCHES_OF_REST = 3
_MOST_PEERS = 24


class _Learner(Thinker):
    @classmethod
    def serves(cls, agent: Agent) -> bool:
        return is_on(agent, cls.role)

    @property
    def model(self) -> str | None:
        return self.agent.settings[LEARNING].model

    async def _run(self, process: Process[Any, Any]) -> str:
        agent = self.agent
        return await run_once(process, agent.store, agent.society.meter, agent.account(self.model))


class Experience(_Learner):
    role = "experience"
    follows_wakes = True

    def needed_at(self) -> Instant | None:
        store, name = self.agent.store, self.agent.name
        waiting = journal.length(store, name) - APPRAISED_THROUGH.get(store, name)

        return 0 if waiting >= self.agent.settings[LEARNING].batch else None

    async def think(self) -> str:
        agent, settings = self.agent, self.agent.settings
        _read_policy(agent)
        remembers = settings[MEMORY].enabled
        pulse = await self._run(
            Critic(agent.name, settings.spine, settings[LEARNING].batch, remembers)
        )
        _read_policy(agent)
        if Policy.role in agent.roles:
            agent.nudge(Policy.role)
        return pulse


class Policy(_Learner):
    role = "policy"

    def needed_at(self) -> Instant | None:
        agent, seen = self.agent, _LOOKED_THROUGH.get(self.agent.store, self._key)
        news = episodes.first_time_after(agent.store, agent.name, seen)
        return news and dawns(agent.society).next_after(news) + _POLICY_AFTER_DAWN

    async def think(self) -> str:
        agent, store, settings = self.agent, self.agent.store, self.agent.settings[LEARNING]
        through, pulse = episodes.last_id(store, agent.name), "POLICY is locked"
        job = Revision(
            *(agent.name, agent.clock.now(), settings.policy_characters),
            *(settings.recurrence, settings.retire_after),
        )
        if selves.access(agent, documents.POLICY) is not selves.Access.LOCKED:
            agent.society.files.take_edits(agent.name)
            store.transact(self._prepare, job)
            pulse = await self._run(job)
        store.transact(_LOOKED_THROUGH.set, self._key, through)
        return pulse

    def _prepare(self, txn: Txn, job: Revision) -> None:
        rulebook.catch_up(txn, self.agent.name)
        suggestions.let_old_ones_lapse(txn, self.agent.name)
        job.suggest_retirements(txn, self.agent.engine(self.model))


class Insight(_Learner):
    role = "insight"

    def needed_at(self) -> Instant | None:
        agent = self.agent
        last = insight.PROGRESS.get(agent.store, agent.name).time
        # An hour is allowed for the minutes after dawn, and for a change of the clocks.
        since = (last or LIFE.get(agent.store, agent.name).born or 0) - HOUR - _INSIGHT_AFTER_DAWN
        ripe = max(since + agent.settings[LEARNING].insight_every, last)
        return dawns(agent.society).next_after(ripe) + _INSIGHT_AFTER_DAWN

    async def think(self) -> str:
        agent, store, pulse = self.agent, self.agent.store, "too little is new"
        new = journal.length(store, agent.name) - insight.PROGRESS.get(store, agent.name).through
        if new >= 2 * agent.settings[LEARNING].batch:
            agent.society.files.take_edits(agent.name)
            free = [f for f in insight.FILES if selves.access(agent, f) is not selves.Access.LOCKED]
            pulse = await self._run(insight.Insight(agent.name, free, MAX_SELF_CHARACTERS))
        store.transact(self._finish)
        return pulse

    def _finish(self, txn: Txn) -> None:
        name = self.agent.name
        suggestions.let_old_ones_lapse(txn, name)
        insight.PROGRESS.set(txn, name, insight.PROGRESS.get(txn, name)._replace(time=txn.time))


class _Watcher(_Learner):
    """It looks after every few wakes."""

    follows_wakes = True

    @property
    @abstractmethod
    def wakes_between_looks(self) -> int: ...

    @abstractmethod
    def process(self) -> Process[Any, Any]: ...

    def needed_at(self) -> Instant | None:
        store = self.agent.store
        since = RHYTHM.get(store, self.agent.name).wakes - _LOOKED_THROUGH.get(store, self._key)
        return 0 if since >= self.wakes_between_looks else None

    async def think(self) -> str:
        wakes = RHYTHM.get(self.agent.store, self.agent.name).wakes
        pulse = await self._run(self.process())
        self.agent.store.transact(_LOOKED_THROUGH.set, self._key, wakes)
        return pulse


class Metacognitive(_Watcher):
    role = "metacognition"
    wakes_between_looks = ruts.WINDOW

    def process(self) -> Metacognition:
        rest = _BATCHES_OF_REST * self.agent.settings[LEARNING].batch
        return Metacognition(self.agent.name, self.agent.clock.now(), rest)


class Affordances(_Watcher):
    role = "affordance"

    @property
    def wakes_between_looks(self) -> int:
        return 3 * self.agent.settings[LEARNING].batch // 2

    def process(self) -> affordance.Affordance:
        agent = self.agent
        agent.store.transact(affordance.catch_up, agent.name)
        return affordance.Affordance(
            agent.name, agent.settings.spine, agent.clock.now(), _possible(agent)
        )


class Homeostat(Support):
    """It calls no model."""

    role = "homeostat"
    follows_wakes = True

    @classmethod
    def serves(cls, agent: Agent) -> bool:
        return is_on(agent, cls.role)

    def due(self) -> Instant | None:
        store, name = self.agent.store, self.agent.name
        rhythm = RHYTHM.get(store, name)
        new = rhythm.wakes - _LOOKED_THROUGH.get(store, self._key)
        if 0 < new < _WAKES_TO_A_READING and (readings := drives.last_two(store, name)):
            return 0 if rhythm.next_wake - readings[0].time > _READING_LASTS else None
        return 0 if new >= _WAKES_TO_A_READING else None

    async def act(self, requests: Sequence[object]) -> None:
        self.agent.store.transact(self._read)

    def _read(self, txn: Txn) -> None:
        name = self.agent.name
        felt = drives.take_reading(txn, name, at_next_wake(txn, self.agent.settings).days_left)
        _LOOKED_THROUGH.set(txn, self._key, RHYTHM.get(txn, name).wakes)
        pulses.beat(txn, name, self.role, ", ".join(f"{k} {v}" for k, v in felt._asdict().items()))


def _read_policy(agent: Agent) -> None:
    if rulebook.is_behind(agent.store, agent.name):
        agent.store.transact(rulebook.catch_up, agent.name)


def _possible(agent: Agent) -> dict[str, str]:
    """The tools that it has now, and the peers that it could write to."""
    granted = agent.settings.wake.tools
    possible = {
        tool.spec.name: tool.spec.description
        for feature in features_serving(agent)
        for tool in feature.tools(agent)
        if not tool.spec.closing
        and tool.spec.name not in (ADOPT, pages.TOOL)
        and (granted is None or tool.spec.name in granted)
    }
    if possible.pop(affordance.NOTE, None):
        peers = agent.peers_read or agent.society.agents
        for peer in islice(peers, _MOST_PEERS):
            if peer != agent.name and agent.society.agents[peer].alive:
                possible[affordance.note_to(peer)] = f"Write to {peer}."
    return possible
