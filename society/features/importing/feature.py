"""The writer's side of `society import`."""

from habitat.agent.context import Society
from habitat.errors import BadInput
from habitat.feature import Feature
from habitat.store.db import Txn
from habitat.store.inputs import Input
from society.features.importing import batch


def _on_import(txn: Txn, society: Society, command: Input) -> str:
    taken = batch.ImportBatch.of(command.payload)
    if taken.agent not in society.agents:
        raise BadInput(f"{taken.agent} is no longer in society.toml.")
    batch.apply(txn, taken, command.source)
    return batch.APPLIED


FEATURE = Feature(name="importing", inputs={batch.INPUT_KIND: _on_import})
