"""What a support process tells its agent. A remark informs; it never gives an order."""

import re
from collections.abc import Iterable

from habitat import sources as source_ids
from habitat.records import percepts
from habitat.store.db import Txn

PERCEPT = "remark"
_MOST_WAITING = 8
_ORDER = re.compile(
    r"\byou(?: must| should| need to| have to| ought| had better|['’]d better| are to)\b"
    r"|(?:^|[.!?;:]\s+)(?:please|stop|do not|don['’]t|never|always|make sure)\b",
    re.IGNORECASE,
)


def gives_an_order(text: str) -> bool:
    """Return whether the text is an order, going by the commonest English forms."""
    return _ORDER.search(text) is not None


def tell(
    txn: Txn,
    agent: str,
    process: str,
    subject: str,
    text: str,
    sources: Iterable[str],
    origin: str = source_ids.SOCIETY,
) -> None:
    """Leave a remark for the agent's next wake.

    If remarks pile up unread, the oldest is dropped: it is about a time that has passed.
    """
    remark = txn.insert(
        "remarks",
        agent=agent,
        process=process,
        subject=subject,
        text=text,
        origin=origin,
        sources=source_ids.pack(sources),
    )
    for stale in percepts.waiting(txn, agent, PERCEPT, -1)[_MOST_WAITING - 1 :]:
        percepts.take(txn, stale.id)
    percepts.add(txn, agent, PERCEPT, text, origin, [f"remark:{remark}"])
