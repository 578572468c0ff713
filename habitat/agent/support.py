"""An agent's actors that are neither its mind nor a job: its senses, its body, its listener."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from actors.time import HOUR, MINUTE, Instant
from habitat.agent.context import Agent
from habitat.records import pulses
from habitat.records.life import LIFE
from habitat.store.db import Txn
from habitat.store.state import Slot

_LONGEST_UNASKED = 6 * HOUR
_LAST_SENSED = Slot[Instant]("sensed", int, 0)


class Support(ABC):
    """An actor of one agent, with its own clock."""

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
        """Return when it has work that cannot wait for its next round."""
        return None

    @classmethod
    def has_news(cls, agent: Agent) -> bool:
        """Return False if a waking mind may go by what the sense last found."""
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
        # The time is only needed roughly, so it is not stored at every wake.
        if txn.time - _LAST_SENSED.get(txn, self._key) >= _LONGEST_UNASKED // 2:
            _LAST_SENSED.set(txn, self._key, txn.time)


async def ask_senses(agent: Agent) -> None:
    """Have the senses update their findings. A wake goes ahead without one that is down."""
    asked = [actor for actor, has_news in agent.senses.items() if has_news(agent)]
    if asked and (tree := agent.society.run.tree) is not None:
        await tree.ask(asked, "the mind is waking", patience=MINUTE)


def tell_followers(agent: Agent) -> None:
    """Have the actors that follow wakes look again at when they are due."""
    reconsider(agent, agent.followers)


def reconsider(agent: Agent, actors: Sequence[str]) -> None:
    if (tree := agent.society.run.tree) is not None:
        tree.reconsider(actors)
