"""Perception: it gathers the notes that have come for its agent."""

from actors.time import Instant
from habitat.agent.context import MIND, Agent
from habitat.agent.support import Sense
from habitat.records import messages, percepts
from habitat.sources import OPERATOR
from habitat.store.db import Txn
from habitat.store.state import Slot

_BATCH = 200

NOTES_GATHERED = Slot[int]("notes gathered", int, 0)


class Perception(Sense):
    role = "perception"

    def needed_at(self) -> Instant | None:
        store, name = self.agent.store, self.agent.name
        waiting = messages.to(store, name, NOTES_GATHERED.get(store, name), _BATCH)
        pressing = len(waiting) == _BATCH or any(note.origin == OPERATOR for note in waiting)
        return 0 if pressing else None

    @classmethod
    def has_news(cls, agent: Agent) -> bool:
        store, name = agent.store, agent.name
        return bool(messages.to(store, name, NOTES_GATHERED.get(store, name), 1))

    def sense(self, txn: Txn) -> str:
        name = self.agent.name
        notes = messages.to(txn, name, NOTES_GATHERED.get(txn, name), _BATCH)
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
            NOTES_GATHERED.set(txn, name, notes[-1].id)
        return f"gathered {len(notes)}" if notes else "nothing new"
