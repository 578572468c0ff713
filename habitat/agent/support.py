"""What the actors that support one agent have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from actors.time import HOUR, MINUTE, Instant
from habitat.agent import outages
from habitat.agent.context import Agent
from habitat.money.meter import Unavailable
from habitat.records import pulses
from habitat.records.life import LIFE
from habitat.store.db import Txn
from habitat.store.state import Slot

_LONGEST_UNASKED = 6 * HOUR
_NEVER = 2**62
_LAST_SENSED = Slot[Instant]("sensed", int, 0)


class Support(ABC):
    """It has its own clock, and writes a pulse each time that it works."""

    role: ClassVar[str]
    follows_wakes: ClassVar[bool] = False
    """A wake may have given it work, so it looks again at when it is due after each."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self._key = f"{agent.name}/{self.role}"
        """The owner of what it keeps in a slot."""

    @classmethod
    def serves(cls, agent: Agent) -> bool:
        """Whether this agent has such an actor at all."""
        return True

    @abstractmethod
    def due(self) -> Instant | None: ...

    @abstractmethod
    async def act(self, requests: Sequence[object]) -> None: ...


class Sense(Support):
    """It calls no model. It works when the mind is about to wake, and on its own between wakes."""

    @abstractmethod
    def sense(self, txn: Txn) -> str:
        """Do the work, and return a few words for the pulse."""

    def needed_at(self) -> Instant | None:
        """When it has work that cannot wait for its next round."""
        return None

    @classmethod
    def has_news(cls, agent: Agent) -> bool:
        """If not, a waking mind may go by what it last found."""
        return True

    def due(self) -> Instant | None:
        life = LIFE.get(self.agent.store, self.agent.name)
        if life.born is None or life.died is not None:
            return None
        unasked = _LAST_SENSED.get(self.agent.store, self._key) + _LONGEST_UNASKED
        needed = self.needed_at()
        return unasked if needed is None else min(unasked, needed)

    async def act(self, requests: Sequence[object]) -> None:
        self.agent.store.transact(self._sense)

    def _sense(self, txn: Txn) -> None:
        pulses.beat(txn, self.agent.name, self.role, self.sense(txn))
        # Near enough, and rarer.
        if txn.time - _LAST_SENSED.get(txn, self._key) >= _LONGEST_UNASKED // 2:
            _LAST_SENSED.set(txn, self._key, txn.time)


class Thinker(Support):
    """It calls a model on its agent's budget, so it rests while the agent is paused or dead."""

    def __init__(self, agent: Agent) -> None:
        super().__init__(agent)
        self._not_before: Instant = 0

    @property
    def model(self) -> str | None:
        """None for the agent's own."""
        return None

    @abstractmethod
    def needed_at(self) -> Instant | None:
        """When it next has work, going by the store alone."""

    @abstractmethod
    async def think(self) -> str:
        """Do the work, and return a few words for the pulse. May raise Unavailable."""

    def due(self) -> Instant | None:
        needed = self.needed_at()
        if needed is None or self._not_before == _NEVER:
            return None
        return self.agent.may_think_at(max(needed, self._not_before))

    async def act(self, requests: Sequence[object]) -> None:
        try:
            pulse = await self.think()
        except Unavailable as obstacle:
            self._not_before = outages.retry_time(self.agent, obstacle, self.model) or _NEVER
        else:
            self.agent.store.transact(pulses.beat, self.agent.name, self.role, pulse)


async def ask_senses(agent: Agent) -> None:
    """Have them bring their findings up to date. A wake goes ahead without one that is down."""
    asked = [agent.actor(role) for role, has_news in agent.senses.items() if has_news(agent)]
    if asked and (tree := agent.society.run.tree) is not None:
        await tree.ask(asked, "the mind is waking", patience=MINUTE)


def tell_followers(agent: Agent) -> None:
    """A wake has ended, which may have given them work."""
    reconsider(agent, *agent.followers)


def reconsider(agent: Agent, *roles: str) -> None:
    if (tree := agent.society.run.tree) is not None:
        for role in roles:
            tree.reconsider(agent.actor(role))
