"""Handing an input to the dispatcher from a connection, and waiting for what comes of it."""

from collections.abc import Mapping
from typing import Any

from actors.time import MILLISECOND
from habitat.agent.context import Society
from habitat.errors import BadInput
from habitat.home.input_dispatcher import hand_in
from habitat.store import inputs

POLL = 20 * MILLISECOND


async def applied(society: Society, kind: str, payload: Mapping[str, Any]) -> None:
    """Returns once its effects are on disk. Raises BadInput if it was refused."""
    input_id = hand_in(society, kind, payload)
    while (receipt := inputs.receipt(society.store, input_id)) is None:
        await society.wall.sleep(POLL)
    await society.store.durable()
    if receipt.refused:
        raise BadInput(receipt.outcome)
