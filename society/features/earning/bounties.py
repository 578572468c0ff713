"""Bounties. A reward is in escrow from its posting, until it is paid or goes back."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from actors.time import Duration, Instant
from habitat import sources
from habitat.errors import BadInput
from habitat.money import ledger
from habitat.money.ledger import PostingKind, dollars
from habitat.records import events, percepts
from habitat.sources import OPERATOR
from habitat.store.db import Db, Txn
from habitat.text import clip, quote

ESCROW = "@escrow"
MOST_OPEN = 5
"""From one agent."""
LONGEST_TEXT = 4_000


class BountyEnding(StrEnum):
    PAID = "paid"
    CANCELLED = "cancelled"
    EXPIRED = "expired"


class Bounty(NamedTuple):
    id: int
    poster: str
    micro_usd: int
    expires: Instant
    text: str

    @property
    def source(self) -> str:
        return f"bounty:{self.id}"


class Claim(NamedTuple):
    id: int
    agent: str
    text: str


def still_open(db: Db) -> list[Bounty]:
    select = "SELECT id, origin, micro_usd, expires, text FROM bounties WHERE ended IS NULL"
    return list(map(Bounty._make, db.execute(f"{select} ORDER BY id")))


def find(db: Db, number: int) -> Bounty:
    """Raises BadInput."""
    if (found := next((each for each in still_open(db) if each.id == number), None)) is None:
        raise BadInput(f"No bounty no. {number} is open.")
    return found


def claims_on(db: Db, bounty: Bounty) -> list[Claim]:
    select = "SELECT id, origin, text FROM claims WHERE bounty = ? AND ended IS NULL ORDER BY id"
    return list(map(Claim._make, db.execute(select, bounty.id)))


def claim_of(db: Db, bounty: Bounty, agent: str) -> Claim:
    """Raises BadInput."""
    if (found := next((c for c in claims_on(db, bounty) if c.agent == agent), None)) is None:
        raise BadInput(f"{agent} has no claim on bounty no. {bounty.id} that waits.")
    return found


def post(txn: Txn, poster: str, micro_usd: int, text: str, lasts: Duration, source: str) -> Bounty:
    """Raises BadInput, with nothing written."""
    if poster != OPERATOR and micro_usd > (free := ledger.available(txn, poster)):
        raise BadInput(f"You have only {dollars(free)}.")
    terms = {"micro_usd": micro_usd, "expires": txn.time + lasts, "text": text}
    bounty = find(
        txn, txn.insert("bounties", **terms, origin=poster, sources=sources.pack([source]))
    )
    kind, account = _escrow(bounty)
    ledger.move(txn, kind, account, ESCROW, micro_usd, bounty.source)
    _log(txn, bounty, f"is posted for {dollars(micro_usd)}: {quote(clip(text, 60))}", source)
    return bounty


def claim(txn: Txn, bounty: Bounty, agent: str, text: str, source: str) -> None:
    """A second claim takes the place of the first."""
    for earlier in claims_on(txn, bounty):
        if earlier.agent == agent:
            txn.end("claims", earlier.id, outcome="replaced")
    txn.insert("claims", bounty=bounty.id, text=text, origin=agent, sources=sources.pack([source]))
    _log(txn, bounty, f"is claimed by {agent}.", source)


def accept(txn: Txn, bounty: Bounty, agent: str, source: str) -> None:
    txn.end("claims", claim_of(txn, bounty, agent).id, outcome="accepted")
    ledger.move(txn, PostingKind.EARNING, ESCROW, agent, bounty.micro_usd, bounty.source)
    _tell(txn, agent, bounty, f"is yours: you earned {dollars(bounty.micro_usd)}.")
    _log(txn, bounty, f"is paid to {agent}: {dollars(bounty.micro_usd)}.", source)
    _close(txn, bounty, BountyEnding.PAID, agent)


def reject(txn: Txn, bounty: Bounty, agent: str, why: str, source: str) -> None:
    txn.end("claims", claim_of(txn, bounty, agent).id, outcome="rejected")
    told = f"Your claim on bounty no. {bounty.id} was rejected{f': {quote(why)}' if why else '.'}"
    percepts.notify(txn, agent, told, [source])
    _log(txn, bounty, f"stays open: {agent}'s claim is rejected.", source)


def give_back(txn: Txn, bounty: Bounty, outcome: BountyEnding, source: str = "") -> None:
    kind, account = _escrow(bounty)
    ledger.move(txn, kind, ESCROW, account, bounty.micro_usd, bounty.source)
    if bounty.poster != OPERATOR:
        _tell(txn, bounty.poster, bounty, f"is {outcome}: {dollars(bounty.micro_usd)} is back.")
    _log(txn, bounty, f"is {outcome}, and its {dollars(bounty.micro_usd)} goes back.", source)
    _close(txn, bounty, outcome, None)


def withdraw(txn: Txn, agent: str, source: str) -> None:
    """For one who leaves: nothing may be left that would pay it later."""
    for bounty in still_open(txn):
        if bounty.poster == agent:
            give_back(txn, bounty, BountyEnding.CANCELLED, source)
        for own in (each for each in claims_on(txn, bounty) if each.agent == agent):
            txn.end("claims", own.id, outcome="lapsed")


def _close(txn: Txn, bounty: Bounty, outcome: BountyEnding, winner: str | None) -> None:
    for lost in claims_on(txn, bounty):
        txn.end("claims", lost.id, outcome="lapsed")
        _tell(txn, lost.agent, bounty, f"went to {winner}." if winner else f"is {outcome}, unpaid.")
    txn.end("bounties", bounty.id, outcome=outcome, winner=winner)


def _escrow(bounty: Bounty) -> tuple[PostingKind, str]:
    is_operators = bounty.poster == OPERATOR
    return (
        (PostingKind.GRANT, ledger.OPERATOR)
        if is_operators
        else (PostingKind.TRANSFER, bounty.poster)
    )


def _tell(txn: Txn, agent: str, bounty: Bounty, what: str) -> None:
    percepts.notify(txn, agent, f"Bounty no. {bounty.id} {what}")


def _log(txn: Txn, bounty: Bounty, what: str, source: str) -> None:
    agent = None if bounty.poster == OPERATOR else bounty.poster
    told = f"{agent or 'The operator'}'s bounty no. {bounty.id} {what}"
    events.record(txn, "bounty", told, agent, sources=filter(None, [bounty.source, source]))


def verify(db: Db) -> Iterator[str]:
    select = "SELECT memo, sum(micro_usd) FROM ledger WHERE account = ? GROUP BY 1"
    held, owed = dict(db.execute(select, ESCROW)), {b.source: b.micro_usd for b in still_open(db)}
    for name in sorted({*held, *owed}):
        if (found := held.get(name, 0)) != (due := owed.get(name, 0)):
            yield f"escrow holds {dollars(found)} for {name}, and should hold {dollars(due)}"
