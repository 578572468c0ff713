"""Payments and bounties."""

from collections.abc import Iterator, Sequence
from functools import partial

from actors.actor import Child
from actors.time import Instant, iso
from habitat.agent.context import Society
from habitat.agent.draft import Draft
from habitat.agent.news import as_item, percept_section
from habitat.agent.section import Place, Section
from habitat.agent.voice import spoken
from habitat.errors import BadInput
from habitat.feature import Feature
from habitat.home.hooks import BeforeDeparture, PaymentInput
from habitat.money.ledger import dollars
from habitat.records.percepts import Percept
from habitat.sources import OPERATOR
from habitat.store.db import Txn
from habitat.store.inputs import Input
from society.features.earning import board, bounties, payments, tables
from society.features.earning.bounties import BountyEnding
from society.features.earning.settings import EARNING
from society.features.web_input import notices


class BountyExpiry:
    """It gives back the reward of each bounty whose time is up."""

    def __init__(self, society: Society) -> None:
        self._store = society.store

    def due(self) -> Instant | None:
        return min((each.expires for each in bounties.still_open(self._store)), default=None)

    async def act(self, requests: Sequence[object]) -> None:
        self._store.transact(_expire)


def _expire(txn: Txn) -> None:
    for bounty in bounties.still_open(txn):
        if bounty.expires <= txn.time:
            bounties.give_back(txn, bounty, BountyEnding.EXPIRED)


def _has_a_board(society: Society) -> bool:
    return any(agent[EARNING].bounties for agent in society.config.agents.values())


def _hosts(society: Society) -> Iterator[Child]:
    if _has_a_board(society) or bounties.still_open(society.store):
        yield Child(board.EXPIRY, partial(BountyExpiry, society))


def _on_bounty(txn: Txn, society: Society, command: Input) -> str:
    wish, source = command.payload, command.source
    society.run.nudge(board.EXPIRY)
    if wish["verb"] == "post":
        if not _has_a_board(society):
            raise BadInput(
                "No agent would see it. Put bounties = true under [earning], and restart."
            )
        lasts = wish["lasts"] or society.config.file[EARNING].bounty_lasts
        bounty = bounties.post(txn, OPERATOR, wish["micro_usd"], wish["text"], lasts, source)
        held = dollars(bounty.micro_usd)
        return f"Bounty no. {bounty.id} holds {held} until {iso(bounty.expires)}."
    bounty = bounties.find(txn, wish["number"])
    if wish["verb"] == "cancel":
        bounties.give_back(txn, bounty, BountyEnding.CANCELLED, source)
        return f"Bounty no. {bounty.id} is cancelled, and {dollars(bounty.micro_usd)} goes back."
    agent = society.agent(wish["agent"])
    if wish["verb"] == "reject":
        bounties.reject(txn, bounty, agent.name, wish["text"], source)
        return f"{agent.name}'s claim is rejected. Bounty no. {bounty.id} stays open."
    bounties.accept(txn, bounty, agent.name, source)
    agent.nudge()
    return f"Paid {dollars(bounty.micro_usd)} to {agent.name}."


def _note(draft: Draft, note: Percept) -> tuple[str, str]:
    return spoken(draft, note.origin, payments.NOTE, note.time), note.text


FEATURE = Feature(
    name="earning",
    requires=("web_input",),
    settings=(EARNING,),
    tables=tables.TABLES,
    checks=(payments.verify, bounties.verify),
    sections=(
        percept_section(
            "buyers", Place.RECORD, 8, payments.NOTE, "What came with a payment", _note
        ),
        percept_section("sales", Place.FRESH, 30, notices.KIND, "Your sales", as_item),
        Section("bounties", Place.FRESH, 15, board.gather, concerns=board.is_open_to),
    ),
    tools=board.tools,
    hosts=_hosts,
    inputs={notices.KIND: payments.on_payment, "bounty": _on_bounty},
    provides=(PaymentInput(notices.KIND), BeforeDeparture(bounties.withdraw)),
)
