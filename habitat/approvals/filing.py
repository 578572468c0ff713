"""Filing a petition, telling its agent how it ended, and the clerk who lets old ones expire."""

from collections.abc import Sequence
from dataclasses import dataclass

from actors.time import Instant
from habitat.agent.context import SOCIETY_ACTORS, Agent, Society
from habitat.agent.draft import Draft
from habitat.approvals import petitions
from habitat.approvals.petitions import Kind, Outcome, Petition, Plea
from habitat.approvals.settings import APPROVALS
from habitat.errors import BadInput
from habitat.records import events, percepts
from habitat.sources import SOCIETY
from habitat.store.db import Txn
from habitat.text import clip, quote

CLERK = f"{SOCIETY_ACTORS}/clerk"
ANSWER = "answer"
"""The kind of percept, and so the trigger of the wake that it brings forward."""
MOST_WAITING = 5
"""Of one kind, from one agent, so that none can bury the operator."""


@dataclass(frozen=True, slots=True)
class _Filing:
    agent: Agent
    plea: Plea

    def __call__(self, txn: Txn) -> None:
        file(txn, self.agent, self.plea)


def stage(draft: Draft, plea: Plea) -> None:
    """File it if the wake finishes. Raises BadInput when too many wait."""
    staged = (effect.plea for effect in draft.effects if isinstance(effect, _Filing))
    asked: list[Plea | Petition] = [
        *petitions.waiting(draft.agent.store, draft.agent.name),
        *staged,
    ]
    others = {_gist(each) for each in asked if each.kind == plea.kind} - {_gist(plea)}
    if len(others) >= MOST_WAITING:
        raise BadInput(
            f"Nothing was done or asked: {MOST_WAITING} of your {plea.kind}s already wait for the "
            "operator."
        )
    draft.effects.append(_Filing(draft.agent, plea))


def file(txn: Txn, agent: Agent, plea: Plea) -> None:
    """To ask again adds nothing, unless what is asked, or what it rests on, has changed."""
    for earlier in petitions.waiting(txn, agent.name):
        if _gist(earlier) == _gist(plea):
            if (earlier.text, earlier.basis) == (plea.text, plea.basis):
                return
            petitions.close(txn, earlier, Outcome.REPLACED)
    petition = petitions.add(txn, agent.name, plea, txn.time + agent.settings[APPROVALS].expire)
    told = f"In the inbox, from {agent.name}: {named(petition)}."
    events.record(txn, "petition", told, agent.name, agent.name, [petition.source])
    agent.society.run.nudge(CLERK)


def _gist(asked: Plea | Petition) -> tuple[str, ...]:
    """What two petitions share when the later is to take the place of the earlier."""
    if asked.kind in (Kind.EDIT, Kind.REQUEST):
        return asked.kind, asked.subject.casefold()
    return asked.kind, asked.subject, asked.text, asked.basis if asked.kind == Kind.DOCTRINE else ""


def named(petition: Petition) -> str:
    """Enough for its agent to know it by."""
    match petition.kind:
        case Kind.ACT:
            what = f"the call {petition.subject} {clip(petition.text, 30)}"
        case Kind.EDIT:
            what = f"an edit of {petition.subject}"
        case Kind.REQUEST:
            what = f"a request for {quote(petition.subject)}"
        case _:
            what = f"a proposal to {petition.subject} a shared rule"
    return f"no. {petition.id}, {what}"


def tell(txn: Txn, petition: Petition, text: str, *, urgent: bool = False) -> None:
    percepts.add(txn, petition.agent, ANSWER, text, SOCIETY, [petition.source], urgent=urgent)


class Clerk:
    def __init__(self, society: Society) -> None:
        self._store = society.store

    def due(self) -> Instant | None:
        return petitions.next_expiry(self._store)

    async def act(self, requests: Sequence[object]) -> None:
        self._store.transact(_expire)


def _expire(txn: Txn) -> None:
    for petition in petitions.waiting(txn):
        if petition.expires <= txn.time:
            petitions.close(txn, petition, Outcome.EXPIRED)
            tell(txn, petition, f"No answer came to {named(petition)}. It has expired.")
