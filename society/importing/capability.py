"""The writer's side of `society import`."""

from habitat.errors import BadInput
from habitat.inputs import Input
from habitat.store import Txn
from society.capability import Capability
from society.context import Society
from society.importing import batch


def _on_import(txn: Txn, society: Society, command: Input) -> str:
    taken = batch.Batch.of(command.payload)
    if taken.agent not in society.agents:
        raise BadInput(f"{taken.agent} is no longer in society.toml.")
    batch.apply(txn, taken, command.source)
    return batch.APPLIED


IMPORTING = Capability(inputs={batch.INPUT_KIND: _on_import})
