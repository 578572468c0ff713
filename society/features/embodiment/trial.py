"""A trial: in a forked home, one agent is given a goal and a fresh world while the others pause."""

from typing import NamedTuple

from actors.time import Duration, spell
from habitat.agent.context import Agent, Society
from habitat.errors import BadInput
from habitat.records import events
from habitat.records.life import LIFE
from habitat.sources import OPERATOR
from habitat.store.db import Txn
from habitat.store.inputs import Input
from habitat.store.state import EVERYONE, Slot

INPUT = "trial"


class Trial(NamedTuple):
    number: int
    agent: str
    request: str
    length: Duration


_TRIAL = Slot[Trial | None]("trial", Trial | None, None)


def trial_of(agent: Agent) -> Trial | None:
    trial = _TRIAL.get(agent.store)
    return trial if trial is not None and trial.agent == agent.name else None


def on_input(txn: Txn, society: Society, command: Input) -> str:
    subject, earlier = society.agent(command.payload["agent"]), _TRIAL.get(txn)
    if not subject.alive:
        raise BadInput(f"{subject.name} has died. `society fund` revives an agent.")
    request, length = command.payload["request"], command.payload["length"]
    _TRIAL.set(
        txn, EVERYONE, Trial(earlier.number + 1 if earlier else 1, subject.name, request, length)
    )
    for name in society.agents:
        LIFE.set(txn, name, LIFE.get(txn, name)._replace(paused=name != subject.name))
    told = f"{subject.name} has {spell(length)} for a goal: {request}"
    events.record(txn, "trial", told, subject.name, OPERATOR, [command.source])
    return subject.name
