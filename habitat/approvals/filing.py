"""Filing a petition, telling its agent how it ended, and expiring old ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from actors.time import Instant
from habitat.agent.context import SOCIETY_ACTORS, Agent, Society
from habitat.agent.draft import Draft
from habitat.approvals import petitions
from habitat.approvals.petitions import Decision, Petition, PetitionKind, UnfiledPetition
from habitat.approvals.settings import APPROVALS
from habitat.errors import BadInput
from habitat.records import events, percepts
from habitat.sources import SOCIETY
from habitat.store.db import Txn
from habitat.text import clip, quote

EXPIRY = f"{SOCIETY_ACTORS}/clerk"
ANSWER = "answer"
"""The kind of percept, and so the trigger of the wake that it brings forward."""
MOST_WAITING = 5
"""Of one kind, from one agent, so that none can bury the operator."""


@dataclass(frozen=True, slots=True)
class _Filing:
    agent: Agent
    unfiled: UnfiledPetition

    def __call__(self, txn: Txn) -> None:
        file(txn, self.agent, self.unfiled)


def stage(draft: Draft, unfiled: UnfiledPetition) -> None:
    """File it if the wake finishes. Raises BadInput when too many wait."""
    staged = (effect.unfiled for effect in draft.effects if isinstance(effect, _Filing))
    asked: list[UnfiledPetition | Petition] = [
        *petitions.waiting(draft.agent.store, draft.agent.name),
        *staged,
    ]
    others = {_gist(each) for each in asked if each.kind == unfiled.kind} - {_gist(unfiled)}
    if len(others) >= MOST_WAITING:
        raise BadInput(
            f"Nothing was done or asked: {MOST_WAITING} of your {unfiled.kind}s already wait for "
            "the operator."
        )
    draft.effects.append(_Filing(draft.agent, unfiled))


def file(txn: Txn, agent: Agent, unfiled: UnfiledPetition) -> None:
    """To ask again adds nothing, unless what is asked, or what it rests on, has changed."""
    for earlier in petitions.waiting(txn, agent.name):
        if _gist(earlier) == _gist(unfiled):
            if (earlier.text, earlier.basis) == (unfiled.text, unfiled.basis):
                return
            petitions.close(txn, earlier, Decision.REPLACED)
    petition = petitions.add(txn, agent.name, unfiled, txn.time + agent.settings[APPROVALS].expire)
    told = f"In the inbox, from {agent.name}: {named(petition)}."
    events.record(txn, "petition", told, agent.name, agent.name, [petition.source])
    agent.society.run.nudge(EXPIRY)


def _gist(asked: UnfiledPetition | Petition) -> tuple[str, ...]:
    """What two petitions share when the later is to take the place of the earlier."""
    if asked.kind in (PetitionKind.EDIT, PetitionKind.REQUEST):
        return asked.kind, asked.subject.casefold()
    return (
        asked.kind,
        asked.subject,
        asked.text,
        asked.basis if asked.kind == PetitionKind.DOCTRINE else "",
    )


def named(petition: Petition) -> str:
    """Enough for its agent to know it by."""
    match petition.kind:
        case PetitionKind.ACT:
            what = f"the call {petition.subject} {clip(petition.text, 30)}"
        case PetitionKind.EDIT:
            what = f"an edit of {petition.subject}"
        case PetitionKind.REQUEST:
            what = f"a request for {quote(petition.subject)}"
        case _:
            what = f"a proposal to {petition.subject} a shared rule"
    return f"no. {petition.id}, {what}"


def tell(txn: Txn, petition: Petition, text: str, *, urgent: bool = False) -> None:
    percepts.add(txn, petition.agent, ANSWER, text, SOCIETY, [petition.source], urgent=urgent)


class ApprovalExpiry:
    def __init__(self, society: Society) -> None:
        self._store = society.store

    def due(self) -> Instant | None:
        return petitions.next_expiry(self._store)

    async def act(self, requests: Sequence[object]) -> None:
        self._store.transact(_expire)


def _expire(txn: Txn) -> None:
    for petition in petitions.waiting(txn):
        if petition.expires <= txn.time:
            petitions.close(txn, petition, Decision.EXPIRED)
            tell(txn, petition, f"No answer came to {named(petition)}. It has expired.")
