"""A society.toml that could not take over is one incident, until one does."""

from habitat.agent.context import Society
from habitat.records import events
from habitat.store.db import Txn
from habitat.store.state import EVERYONE, Slot

REFUSAL = Slot[str]("config refused", str, "")
"""What the operator was last told of it. Empty if there is no such incident."""


def refuse(society: Society, why: Exception) -> None:
    """Once, and again only if its cause changes."""
    told = society.scrubber.text(f"society.toml was not reloaded, and the old one holds. {why}")
    if told != REFUSAL.get(society.store):
        society.store.transact(_tell, events.ALERT, told, refusal=told)


def lift(society: Society) -> None:
    if REFUSAL.get(society.store):
        society.store.transact(_tell, events.RECOVERY, "society.toml is in force again.")


def _tell(txn: Txn, kind: str, text: str, refusal: str = "") -> None:
    REFUSAL.set(txn, EVERYONE, refusal)
    events.record(txn, kind, text)
