"""What is still open between an agent and others: questions, and what it has chosen to keep."""

from collections.abc import Sequence
from enum import StrEnum

from habitat.store.db import Cache
from society import ext


class MatterKind(StrEnum):
    ASKED_OF_IT = "their question"
    ASKED_BY_IT = "own question"
    KEPT = "kept"
    SETTLEMENT = "settlement"
    """How the agent says that another row was settled. It is never open itself."""


MATTERS = ext.TableSpec(
    "matters",
    {
        "kind": str,
        "party": str,
        "text": ext.Prose,
        "message": ext.IdOf("messages"),
        "settles": ext.IdOf("matters"),
    },
    cited_as="matter",
    meaning="A question or promise that was kept in sight, or how one was settled",
)

_OPEN = Cache[dict[str, Sequence[ext.Row]]](lambda _: {})
"""By agent, so that a wake does not read through all that was ever settled."""


def open_of(db: ext.Db, agent: str) -> Sequence[ext.Row]:
    """Return the agent's open matters, oldest first."""
    known = _OPEN.of(db)
    if agent not in known:
        known[agent] = MATTERS.rows(db, agent)
    return known[agent]


def add(
    txn: ext.Txn,
    agent: str,
    kind: MatterKind,
    party: str,
    text: str,
    source: str,
    **ids: int,
) -> ext.Row:
    _OPEN.of(txn).pop(agent, None)
    origin = party if kind is MatterKind.ASKED_OF_IT else agent
    values = {"kind": kind.value, "party": party, "text": text, **ids}
    return MATTERS.add(txn, agent, sources=[source], origin=origin, **values)


def close(txn: ext.Txn, matter: ext.Row) -> None:
    _OPEN.of(txn).pop(matter.agent or "", None)
    MATTERS.end(txn, matter.id)
