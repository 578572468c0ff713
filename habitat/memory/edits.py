"""The operator's changes to a memory. They arrive as inputs, so they work beside a daemon."""

from habitat.agent.context import Society
from habitat.errors import BadInput
from habitat.memory import beliefs, graph
from habitat.memory.graph import Memory, MemoryKind, Provenance
from habitat.records import events
from habitat.sources import OPERATOR
from habitat.store.db import Db, Txn
from habitat.store.inputs import Input

CORRECT = "correct memory"
FORGET = "forget memory"


def existing(db: Db, memory: int) -> Memory:
    if not (found := graph.several(db, [memory])):
        raise BadInput(f"There is no memory {memory}. `society memory list` shows their ids.")
    return found[memory]


def _correct(txn: Txn, society: Society, command: Input) -> str:
    old = existing(txn, command.payload["memory"])
    if old.successor and old.shelved:
        raise BadInput(f"{old.name} has been replaced. Correct memory:{old.successor} instead.")
    if old.kind == MemoryKind.ENTITY:
        raise BadInput(f"{old.name} is an entity, which claims nothing. Correct a belief about it.")
    new = beliefs.correct(
        txn, old, command.payload["text"], Provenance(OPERATOR, (command.source,))
    )
    return _logged(txn, command, old, f"{old.agent}'s {old.name} is replaced by {new.name}.")


def _forget(txn: Txn, society: Society, command: Input) -> str:
    memory = existing(txn, command.payload["memory"])
    if not (gone := beliefs.forget(txn, memory, Provenance(OPERATOR, (command.source,)))):
        return f"{memory.name} was forgotten already."
    names = ", ".join(each.name for each in gone)
    return _logged(txn, command, memory, f"{memory.agent} no longer recalls {names}.")


def _logged(txn: Txn, command: Input, memory: Memory, told: str) -> str:
    events.record(txn, command.kind, told, memory.agent, OPERATOR, [command.source])
    return told


HANDLERS = {CORRECT: _correct, FORGET: _forget}
