"""Bounties in a wake: the board that shows them, and the tools to post, claim and settle one."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from actors.time import spell
from habitat.agent.context import SOCIETY_ACTORS, Agent
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Line
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.errors import BadInput
from habitat.model import shapes
from habitat.money import ledger
from habitat.money.ledger import dollars
from habitat.records import percepts
from habitat.settings import values
from habitat.settings.table import AnyCase
from habitat.sources import OPERATOR
from habitat.store.db import Txn
from society.features.earning import bounties
from society.features.earning.bounties import LONGEST_TEXT, Bounty, BountyEnding
from society.features.earning.settings import EARNING

EXPIRY = f"{SOCIETY_ACTORS}/escrow"
_POST = "post_bounty"
_SHOWN = 10


class Posting(Arguments):
    task: str = Field(min_length=1, max_length=LONGEST_TEXT)
    usd: Annotated[float, BeforeValidator(lambda v: values.micro_usd(v) / 1e6)] = Field(gt=0)


class Claiming(Arguments):
    bounty: int
    work: str = Field(min_length=1, max_length=LONGEST_TEXT, description="What was asked for.")


class Settling(Arguments):
    bounty: int
    verdict: Annotated[Literal["accept", "reject", "cancel"], AnyCase]
    peer: str = Field("", max_length=60, description="Whose claim. Not needed to cancel.")
    why: str = Field("", max_length=400)


def is_open_to(agent: Agent) -> bool:
    return agent.settings[EARNING].bounties


def gather(draft: Draft) -> Content | None:
    """Each one's figures stand apart from its words, so that a quiet wake keeps the figures."""
    agent = draft.agent
    if not (shown := _board(agent)):
        return None
    lines = []
    for bounty in shown:
        claims, is_mine = bounties.claims_on(agent.store, bounty), bounty.poster == agent.name
        who = "you" if is_mine else "the operator" if bounty.poster == OPERATOR else bounty.poster
        head = f"- No. {bounty.id}, {dollars(bounty.micro_usd)} from {who}"
        if not draft.engine.small:
            head += f", open for {spell(max(bounty.expires - agent.clock.now(), 0))}"
        if is_mine and claims:
            head += f", claimed by {', '.join(claim.agent for claim in claims)}"
        elif any(claim.agent == agent.name for claim in claims):
            head += ", where your claim waits"
        lines += [Line(f"{head}."), Line("  The task:", bounty.text, rests_on=[bounty.source])]
        if is_mine:
            lines += [
                Line(f"  {c.agent}'s work:", c.text, rests_on=[f"claim:{c.id}"]) for c in claims
            ]
    return Content("Bounties", lines, tuple(shown))


def _board(agent: Agent) -> list[Bounty]:
    """Its own, then the largest."""
    found = bounties.still_open(agent.store)
    return sorted(found, key=lambda each: (each.poster != agent.name, -each.micro_usd))[:_SHOWN]


def tools(agent: Agent) -> Iterator[Tool]:
    if not is_open_to(agent):
        return
    post, claim, settle = _tools()
    if not agent.engine().small:
        yield from (post, claim, settle)
        return
    words = shapes.text(240, shortest=20)
    if _POST in (agent.settings.wake.tools or ()):  # Or it would give its money away at random.
        yield post.narrowed(task=words)
    claimed = {b: [c.agent for c in bounties.claims_on(agent.store, b)] for b in _board(agent)}
    if free := [b.id for b, by in claimed.items() if agent.name not in (b.poster, *by)]:
        yield claim.narrowed(bounty={"type": "integer", "enum": free}, work=words)
    for bounty, by in claimed.items():
        if by and bounty.poster == agent.name:
            settle = settle.choosing("verdict", ["accept", "reject"]).choosing("peer", by)
            why = {"type": "string", "maxLength": 80}
            yield settle.narrowed(bounty={"type": "integer", "enum": [bounty.id]}, why=why)
            break


@cache
def _tools() -> tuple[Tool, Tool, Tool]:
    post = "Offer your peers money for a task. It is held until you accept a claim, or goes back."
    claim = "Hand in your work for a bounty. You are paid if its poster accepts it."
    settle = "Accept or reject a claim on your bounty, or cancel the bounty."
    return (
        Tool.of(_POST, post, Effect.STAGED, Posting, _post, sensitive=True),
        Tool.of("claim_bounty", claim, Effect.STAGED, Claiming, _claim, usable=_any_of_anothers),
        Tool.of(
            "settle_bounty",
            settle,
            Effect.STAGED,
            Settling,
            _settle,
            sensitive=True,
            usable=_any_of_its_own,
        ),
    )


def _any_of_anothers(draft: Draft) -> bool:
    return any(each.poster != draft.agent.name for each in bounties.still_open(draft.agent.store))


def _any_of_its_own(draft: Draft) -> bool:
    return any(each.poster == draft.agent.name for each in bounties.still_open(draft.agent.store))


def _stage(draft: Draft, act: Callable[[Txn], object]) -> None:
    """The bounty may have closed by the time the wake ends, or the money have gone."""

    def commit(txn: Txn) -> None:
        try:
            act(txn)
        except BadInput as why:
            percepts.notify(txn, draft.agent.name, f"What you did about a bounty failed. {why}")
        draft.agent.society.run.nudge(EXPIRY)

    draft.effects.append(commit)


def _post(draft: Draft, posting: Posting) -> str:
    agent, amount, source = draft.agent, round(posting.usd * 1e6), draft.call_source
    if amount > (free := ledger.available(agent.store, agent.name) - draft.promised_micro_usd):
        raise BadInput(f"You have only {dollars(max(free, 0))} to offer.")

    def check_room() -> None:
        posters = [each.poster for each in bounties.still_open(agent.store)]
        if posters.count(agent.name) >= bounties.MOST_OPEN:
            raise BadInput(f"You have {bounties.MOST_OPEN} bounties open already.")

    def post(txn: Txn) -> None:
        check_room()
        lasts = agent.settings[EARNING].bounty_lasts
        bounties.post(txn, agent.name, amount, posting.task, lasts, source)

    check_room()
    draft.promised_micro_usd += amount
    _stage(draft, post)
    return f"It will be posted, and {dollars(amount)} held."


def _claim(draft: Draft, wish: Claiming) -> str:
    name, source = draft.agent.name, draft.call_source
    if bounties.find(draft.agent.store, wish.bounty).poster == name:
        raise BadInput("That bounty is your own.")
    claim = partial(bounties.claim, agent=name, text=wish.work, source=source)
    _stage(draft, lambda txn: claim(txn, bounties.find(txn, wish.bounty)))
    return "Your claim will go to its poster."


def _settle(draft: Draft, wish: Settling) -> str:
    agent, source = draft.agent, draft.call_source
    if (bounty := bounties.find(agent.store, wish.bounty)).poster != agent.name:
        raise BadInput("Only its poster can settle a bounty.")
    act: Callable[[Txn, Bounty], None]
    if wish.verdict == "cancel":
        act = partial(bounties.give_back, outcome=BountyEnding.CANCELLED, source=source)
    else:
        waiting = [claim.agent for claim in bounties.claims_on(agent.store, bounty)]
        if not waiting:
            raise BadInput("Nobody has claimed it.")
        only = waiting[0] if len(waiting) == 1 and not wish.peer else None
        peer = only or agent.society.agent(wish.peer).name
        bounties.claim_of(agent.store, bounty, peer)
        act = partial(bounties.accept, agent=peer, source=source)
        if wish.verdict == "reject":
            act = partial(bounties.reject, agent=peer, why=wish.why, source=source)
    _stage(draft, lambda txn: act(txn, bounties.find(txn, wish.bounty)))
    return "It will be settled so."
