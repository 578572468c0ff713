"""The input with which a fork begins its own life, when it cannot go on just as its parent."""

from habitat.agent.context import Society
from habitat.approvals import permits
from habitat.feature import Feature
from habitat.records import events, percepts
from habitat.sources import OPERATOR
from habitat.store.db import Txn
from habitat.store.inputs import Input


def _on_lapse(txn: Txn, society: Society, command: Input) -> str:
    for permit in permits.in_force(txn):
        if permit.id in command.payload["permits"]:
            permits.end(txn, permit, permits.LAPSED)
            told = f"The yes to no. {permit.petition}, {permit.subject}, has lapsed."
            sources = [f"petition:{permit.petition}", command.source]
            events.record(txn, "lapse", told, permit.agent, OPERATOR, sources)
            percepts.notify(txn, permit.agent, f"{told} The call was not made.", sources)
    return "They have lapsed."


FEATURE = Feature(name="homes", inputs={permits.LAPSE: _on_lapse})
