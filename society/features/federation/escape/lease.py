"""The history of an agent whose pod a peer keeps: leases, holds, and standing down."""

from collections.abc import Callable, Mapping

from actors.time import SECOND
from habitat.agent.context import Society
from habitat.home.input_dispatcher import hand_in
from habitat.records import events
from habitat.records.life import LIFE, ROSTER
from habitat.store.db import Db, Txn
from habitat.store.inputs import Input
from habitat.store.state import Slot
from society.features.federation.bridge.protocol import Terms
from society.homes.pod import passage

GRANTED, EXTENDED, LAPSED, ENDED, REVIVED = (
    f"lease {what}" for what in ("granted", "extended", "lapsed", "ended", "lost")
)

TERMS = Slot[Terms | None]("pod terms", Terms | None, None)
"""Set before a pod is first sent, and cleared only on the keeper's word."""
STOOD_DOWN_FOR = Slot[str | None]("stood down for", str | None, None)
"""The pod that was revived. If the operator then reclaims the agent, that stands."""


def hold_the_lapsed(society: Society) -> None:
    for name in society.agents:
        life = LIFE.get(society.store, name)
        if life.lease and life.lease <= society.clock.now() and not (life.held or life.died):
            hand_in(society, LAPSED, {"agent": name})


async def keep_watch(society: Society) -> None:
    while True:
        await society.wall.sleep(SECOND)
        hold_the_lapsed(society)


def end_all(db: Db) -> list[tuple[str, dict[str, str]]]:
    """Return inputs that end every lease in a fork, whose keeper answers only the original."""
    return [(ENDED, {"agent": name}) for name in ROSTER.get(db) if TERMS.get(db, name)]


def _granted(txn: Txn, society: Society, name: str, taken: Input) -> None:
    """By the keeper, who alone knows that it has not revived the agent."""
    TERMS.set(txn, name, Terms.model_validate(taken.payload["terms"]))
    _let_wake(txn, society, name, taken.payload["until"])


def _extended(txn: Txn, society: Society, name: str, taken: Input) -> None:
    """By witnesses. Once a lease has run out, they may already have confirmed a death."""
    life = LIFE.get(txn, name)
    if life.lease is not None and txn.time < life.lease and not life.held:
        LIFE.set(txn, name, life._replace(lease=max(life.lease, taken.payload["until"])))


def _lapsed(txn: Txn, society: Society, name: str, taken: Input) -> None:
    life, terms = LIFE.get(txn, name), TERMS.get(txn, name)
    if terms and life.lease is not None and life.lease <= txn.time:
        LIFE.set(txn, name, life._replace(held=True))
        told = (
            f"{name} is held until {terms.keeper} answers, as it may have been revived there. "
            f"If {terms.keeper} is gone for good, use `society pod reclaim`."
        )
        events.alert_once(txn, f"held/{name}", told, name)


def _ended(txn: Txn, society: Society, name: str, taken: Input) -> None:
    TERMS.set(txn, name, None)
    _let_wake(txn, society, name, None)


def _revived(txn: Txn, society: Society, name: str, taken: Input) -> None:
    keeper = taken.payload["keeper"]
    TERMS.set(txn, name, None)
    STOOD_DOWN_FOR.set(txn, name, taken.payload["pod"])
    LIFE.set(txn, name, LIFE.get(txn, name)._replace(lease=None))
    events.end_incident(txn, f"held/{name}", f"{keeper} has revived {name}.", name)
    if not LIFE.get(txn, name).moved:
        passage.stand_down(txn, society, name, keeper, taken.source)


def _let_wake(txn: Txn, society: Society, name: str, until: int | None) -> None:
    LIFE.set(txn, name, LIFE.get(txn, name)._replace(lease=until, held=False))
    events.end_incident(txn, f"held/{name}", f"{name} was not revived, and lives on here.", name)
    if name in society.agents:
        society.agents[name].nudge()


_CHANGES: Mapping[str, Callable[[Txn, Society, str, Input], None]] = {
    GRANTED: _granted,
    EXTENDED: _extended,
    LAPSED: _lapsed,
    ENDED: _ended,
    REVIVED: _revived,
}


def _apply(txn: Txn, society: Society, taken: Input) -> str:
    _CHANGES[taken.kind](txn, society, taken.payload["agent"], taken)
    return ""


HANDLERS = dict.fromkeys(_CHANGES, _apply)
