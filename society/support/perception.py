"""Perception: it gathers the notes that have come for its agent, and the time that has passed."""

from actors.time import Duration, Instant
from habitat import messages, percepts
from habitat.life import RHYTHM
from habitat.sources import OPERATOR
from habitat.state import Slot
from habitat.store import Txn
from society.context import MIND, Agent
from society.support.base import Sense

_BATCH = 200

TIME_PASSED = Slot[Duration | None]("time passed", int | None, None)
"""Since the last wake, if there was one."""
_CURSOR = Slot[int]("notes gathered", int, 0)


class Perception(Sense):
    role = "perception"

    def needed_at(self) -> Instant | None:
        store, name = self.agent.store, self.agent.name
        waiting = messages.to(store, name, _CURSOR.get(store, name), _BATCH)
        pressing = len(waiting) == _BATCH or any(note.origin == OPERATOR for note in waiting)
        return 0 if pressing else None

    @classmethod
    def has_news(cls, agent: Agent) -> bool:
        store, name = agent.store, agent.name
        last_wake, passed = RHYTHM.get(store, name).last_wake, TIME_PASSED.get(store, name)
        is_as_before = last_wake is None or passed == agent.clock.now() - last_wake
        return not is_as_before or bool(messages.to(store, name, _CURSOR.get(store, name), 1))

    def sense(self, txn: Txn) -> str:
        name = self.agent.name
        notes = messages.to(txn, name, _CURSOR.get(txn, name), _BATCH)
        for note in notes:
            urgent = note.origin == OPERATOR
            kind = percepts.FROM_OPERATOR if urgent else percepts.NOTE
            source = [f"message:{note.id}"]
            percepts.add(
                txn, name, kind, note.text, note.origin, source, urgent=urgent, time=note.time
            )
            if urgent:
                self.agent.nudge(MIND)
        if notes:
            _CURSOR.set(txn, name, notes[-1].id)
        if (last_wake := RHYTHM.get(txn, name).last_wake) is not None:
            TIME_PASSED.set(txn, name, txn.time - last_wake)
        return f"gathered {len(notes)}" if notes else "nothing new"
