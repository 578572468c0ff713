"""Ratifying the curator's proposals: by the operator's yes, or by a quorum of votes."""

import json
from collections.abc import Iterator
from functools import cache, partial
from typing import Annotated, Literal, NamedTuple, cast

from pydantic import Field

from dreams.doctrine import rules
from dreams.doctrine.curate import describe
from dreams.doctrine.rules import RuleOperation, Verb
from dreams.doctrine.settings import DOCTRINE
from habitat import sources as source_ids
from habitat.agent.context import Agent, Society
from habitat.agent.draft import Draft
from habitat.agent.exposure import is_distrusted
from habitat.agent.section import Content, Line
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.approvals import filing, petitions
from habitat.approvals.petitions import Decision, Petition, PetitionKind
from habitat.errors import BadInput
from habitat.feature import features_of
from habitat.records import documents, events
from habitat.settings.table import AnyCase
from habitat.store.db import Db, Txn
from habitat.store.state import EVERYONE
from habitat.text import quote

VOTE = "vote"


class Vote(Arguments):
    proposal: int
    vote: Annotated[Literal["yes", "no"], AnyCase]
    why: str = Field("", max_length=400)


class CastVote(NamedTuple):
    id: int
    voter: str
    yes: bool
    why: str


def operation_of(petition: Petition) -> RuleOperation:
    return RuleOperation(
        cast(Verb, petition.subject), petition.text, tuple(json.loads(petition.basis))
    )


def votes_on(db: Db, petition: Petition) -> list[CastVote]:
    select = "SELECT id, origin, yes, text FROM votes WHERE petition = ? ORDER BY id"
    return [
        CastVote(n, voter, bool(yes), why) for n, voter, yes, why in db.execute(select, petition.id)
    ]


def touches_the_operators_rules(db: Db, petition: Petition) -> bool:
    """Return whether it changes a rule that a person wrote or reworded, which no vote may."""
    replaces = operation_of(petition).replaces
    return bool(replaces) and not petitions.ratified_rules(db).issuperset(replaces)


def enact(txn: Txn, society: Society, petition: Petition, origin: str) -> None:
    """Apply a proposal to the doctrine as that now reads. Raises BadInput, with nothing written."""
    operation, before = operation_of(petition), documents.read(txn, EVERYONE, documents.DOCTRINE)
    try:
        after = rules.apply(before or "", operation, society.config.file[DOCTRINE].max_rules)
    except BadInput as misfit:
        raise BadInput(f"No. {petition.id} cannot be applied. {misfit}") from None
    documents.write(txn, EVERYONE, documents.DOCTRINE, after, origin, [petition.source])
    told = f"Ratified: {describe(operation)}"
    events.record(txn, "doctrine", told, petition.agent, origin, [petition.source])


def ballot(draft: Draft) -> Content | None:
    """Return the proposals on which the agent may still vote, without the entries behind them."""
    if not (open_to_it := _open_to(draft.agent)):
        return None
    lines = []
    for petition in open_to_it:
        text = f"- No. {petition.id}: {petition.agent} would {describe(operation_of(petition))}."
        if petition.reason and not draft.engine.small:
            text += f" Why: {quote(petition.reason)}"
        lines.append(Line(text, rests_on=[petition.source]))
    return Content("Proposed shared rules, for your vote", lines, open_to_it)


def tools(agent: Agent) -> Iterator[Tool]:
    if not agent.engine().small:
        yield _tool()
    elif numbers := [petition.id for petition in _open_to(agent)]:
        why = {"type": "string", "maxLength": 80}
        yield _tool().narrowed(proposal={"type": "integer", "enum": numbers}, why=why)


@cache
def _tool() -> Tool:
    about = "Vote on a proposed shared rule."
    return Tool.of(
        VOTE,
        about,
        Effect.STAGED,
        Vote,
        _vote,
        sensitive=True,
        usable=lambda draft: _open_to(draft.agent),
    )


def curator_of(society: Society) -> Agent | None:
    name = society.config.file[DOCTRINE].curator
    return None if name is None else society.agent(name)


def has_a_vote(agent: Agent) -> bool:
    if agent.society.config.file[DOCTRINE].quorum is None or agent is curator_of(agent.society):
        return False
    granted = agent.settings.wake.tools
    return not features_of(agent.society).is_outside(agent.settings) and (
        granted is None or VOTE in granted
    )


def _open_to(agent: Agent) -> list[Petition]:
    if not has_a_vote(agent) or (curator := curator_of(agent.society)) is None:
        return []
    return [
        petition
        for petition in petitions.waiting(agent.store, curator.name)
        if petition.kind == PetitionKind.DOCTRINE
        and not _has_voted(agent.store, petition, agent.name)
        and not touches_the_operators_rules(agent.store, petition)
        and not is_distrusted(curator, petition.sources)
    ]


def _has_voted(db: Db, petition: Petition, voter: str) -> bool:
    select = "SELECT 1 FROM votes WHERE petition = ? AND origin = ?"
    return db.value(select, petition.id, voter) is not None


def _vote(draft: Draft, vote: Vote) -> str:
    agent = draft.agent
    petition = next((p for p in _open_to(agent) if p.id == vote.proposal), None)
    if petition is None:
        raise BadInput(f"No. {vote.proposal} is not open to your vote.")
    agent.society.files.take_edits(EVERYONE)
    draft.effects.append(partial(_count, agent, petition, vote, draft.call_source))
    return "Your vote will be counted."


def _count(agent: Agent, petition: Petition, vote: Vote, source: str, txn: Txn) -> None:
    if petition not in _open_to(agent):  # It was decided meanwhile, or this is a second vote.
        return
    txn.insert(
        "votes",
        petition=petition.id,
        yes=vote.vote == "yes",
        text=vote.why,
        origin=agent.name,
        sources=source_ids.pack([source]),
    )
    _decide(txn, agent.society, petition)


def _decide(txn: Txn, society: Society, petition: Petition) -> None:
    """Pass a proposal at the quorum, or reject it once too few voters are left to reach that."""
    quorum, votes = society.config.file[DOCTRINE].quorum or 0, votes_on(txn, petition)
    ayes, voted = sum(vote.yes for vote in votes), {vote.voter for vote in votes}
    tally = f"{ayes} for, {len(votes) - ayes} against."
    if ayes >= quorum:
        try:
            enact(txn, society, petition, source_ids.SOCIETY)
        except BadInput as misfit:
            outcome, tally = Decision.REPLACED, f"{tally} {misfit}"
        else:
            outcome = Decision.YES
    else:
        silent = (agent for agent in society.agents.values() if agent.name not in voted)
        if ayes + sum(agent.alive and has_a_vote(agent) for agent in silent) >= quorum:
            return
        outcome = Decision.NO
    petitions.close(txn, petition, outcome, tally, (f"vote:{vote.id}" for vote in votes))
    fate = "passed" if outcome is Decision.YES else "fell"
    filing.tell(txn, petition, f"The vote is over, and {filing.named(petition)}, {fate}: {tally}")
