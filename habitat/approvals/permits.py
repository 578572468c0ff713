"""Each yes that is still in force: for one act that is yet to be made, or as a standing grant."""

from typing import NamedTuple

from habitat.agent.outside_tools import is_outside_tool
from habitat.approvals import tickets
from habitat.approvals.petitions import Petition
from habitat.home import reach
from habitat.settings.load import Config
from habitat.store.db import Db, Txn, until_written

USED = "used"
LAPSED = "lapsed"
REVOKED = "revoked"
LAPSE = "lapse in fork"
"""The input that ends those which a fork, a copy or a restored home may not use."""


class Permit(NamedTuple):
    id: int
    agent: str
    petition: int
    subject: str
    standing: bool


_IN_FORCE = "SELECT id, agent, petition, subject, standing FROM permits WHERE ended IS NULL"


def issue(txn: Txn, petition: Petition, *, standing: bool) -> None:
    agent, subject = petition.agent, petition.subject
    about = {"agent": agent, "petition": petition.id, "subject": subject, "standing": standing}
    tickets.give(txn, txn.insert("permits", **about))


def end(txn: Txn, permit: Permit, outcome: str) -> None:
    """Unless it has ended already: it may be revoked during the wake that uses it."""
    if permit in in_force(txn, permit.agent):
        txn.end("permits", permit.id, outcome=outcome)
        tickets.take(txn, permit.id)


@until_written("permits")
def in_force(db: Db, agent: str | None = None, /) -> list[Permit]:
    return _select(db, "true") if agent is None else _select(db, "agent = ?", agent)


def _select(db: Db, condition: str, *values: object) -> list[Permit]:
    rows = db.execute(f"{_IN_FORCE} AND {condition} ORDER BY id", *values)
    return [Permit._make([*row, bool(standing)]) for *row, standing in rows]


def stands(db: Db, agent: str, subject: str) -> bool:
    return any(permit.standing and permit.subject == subject for permit in in_force(db, agent))


def outward(db: Db, config: Config) -> list[Permit]:
    """Those whose acts may reach beyond the home, and so must not be used in two."""
    may_any = bool(config.plugin_names) or reach.connects(config)
    return [
        permit
        for permit in in_force(db)
        if is_outside_tool(permit.subject) or permit.subject == "read_web" or may_any
    ]


def is_own(db: Db, permit: Permit) -> bool:
    """Whether it was given in this very folder. A standing one from before tickets is kept."""
    return tickets.is_here(db, permit.id) or (
        permit.standing and not tickets.was_given(db, permit.id)
    )


def copied(db: Db, config: Config) -> list[int]:
    return [permit.id for permit in outward(db, config) if not is_own(db, permit)]


def are_to_lapse(db: Db) -> bool:
    return db.value("SELECT 1 FROM inputs WHERE txn IS NULL AND kind = ?", LAPSE) is not None
