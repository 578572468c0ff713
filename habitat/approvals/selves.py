"""How an agent changes its self: freely, with the operator's yes, or not at all."""

from collections.abc import Iterable
from enum import StrEnum

from habitat.agent.context import Agent, Society
from habitat.agent.draft import Draft
from habitat.agent.exposure import is_distrusted
from habitat.approvals import acts, filing, permits, petitions, versions
from habitat.approvals.petitions import Petition, PetitionKind, UnfiledPetition
from habitat.approvals.settings import APPROVALS
from habitat.errors import BadInput
from habitat.records import documents, events, percepts
from habitat.settings.schema import AgentConfig
from habitat.sources import OPERATOR
from habitat.store.db import Db, Txn
from habitat.store.inputs import Input
from habitat.store.state import EVERYONE

REWRITE = "rewrite_self"


class Access(StrEnum):
    FREE = "free"
    ASK = "ask"
    LOCKED = "locked"


def access(agent: Agent, path: str) -> Access:
    return access_under(agent.store, agent.settings, path)


def access_under(db: Db, settings: AgentConfig, path: str) -> Access:
    approvals = settings[APPROVALS]
    if path in approvals.locked:
        return Access.LOCKED
    is_listed = path in approvals.files or acts.lists_edits(approvals)
    return Access.ASK if is_listed and not permits.stands(db, settings.name, path) else Access.FREE


def intended(db: Db, agent: str, path: str) -> str | None:
    """The text that waits for a yes, if it can still get one; otherwise the file's."""
    for petition in petitions.waiting(db, agent):
        if (petition.kind, petition.subject) == (PetitionKind.EDIT, path) and is_current(
            db, petition
        ):
            return petition.text
    return documents.read(db, agent, path)


def stage(draft: Draft, path: str, text: str, sources: Iterable[str] = (), reason: str = "") -> str:
    """An edit made in a wake. Returns what to tell the model, or raises BadInput."""
    agent, name = draft.agent, path.removesuffix(".md")
    match access(agent, path):
        case Access.LOCKED:
            raise BadInput(f"The operator has locked {name}. It stays as it is.")
        case Access.FREE:
            draft.write(path, text, tuple(sources))
            return f"{name} will be rewritten."
    if text == draft.read(path):
        return f"{name} says that already."
    ask(draft, path, text, sources, reason)
    return f"Not changed yet: an edit of {name} needs the operator's yes. They will be asked."


def ask(draft: Draft, path: str, text: str, sources: Iterable[str] = (), reason: str = "") -> None:
    """Raises BadInput."""
    unfiled = _unfiled(
        draft.agent.store, draft.agent, path, text, (draft.call_source, *sources), reason
    )
    filing.stage(draft, unfiled._replace(call=draft.call))


def edit(
    txn: Txn, agent: Agent, path: str, text: str, sources: Iterable[str] = (), reason: str = ""
) -> Access:
    """An edit made outside a wake. One that leads back to a stranger is never free."""
    allowed, sources = access(agent, path), tuple(sources)
    if allowed is Access.FREE and is_distrusted(agent, sources):
        allowed = Access.ASK
    if allowed is Access.FREE:
        documents.write(txn, agent.name, path, text, agent.name, sources)
    elif allowed is Access.ASK and text != documents.read(txn, agent.name, path):
        filing.file(txn, agent, _unfiled(txn, agent, path, text, sources, reason))
    return allowed


def _unfiled(
    db: Db, agent: Agent, path: str, text: str, sources: Iterable[str], reason: str
) -> UnfiledPetition:
    latest = documents.latest(db, agent.name, path)
    basis = str(latest.number if latest else 0)
    return UnfiledPetition(PetitionKind.EDIT, path, text, reason, basis, sources=tuple(sources))


def is_current(db: Db, petition: Petition) -> bool:
    """Whether the difference that the operator is shown is the one that a yes would make."""
    agent, path = petition.agent, petition.subject
    before = versions.text_of(db, agent, path, int(petition.basis))
    return before == (documents.read(db, agent, path) or "")


def adopt(txn: Txn, agent: Agent, petition: Petition) -> None:
    """After a yes. Raises BadInput."""
    path = petition.subject
    if access(agent, path) is Access.LOCKED:
        raise BadInput(f"{agent.name}'s {path} is locked now. Unlock it, or answer --no.")
    if not is_current(txn, petition):
        raise BadInput(
            f"{agent.name}'s {path} has changed since no. {petition.id} was asked, and a yes would "
            "undo that. Answer --no, and edit the file if you want both."
        )
    sources = [petition.source, *petition.sources]
    documents.write(txn, agent.name, path, petition.text, agent.name, sources)


def on_revert(txn: Txn, society: Society, command: Input) -> str:
    """An old text becomes the newest version, so a revert can be reverted. No lock binds it."""
    owner, path, number = (command.payload[key] for key in ("owner", "path", "version"))
    if owner != EVERYONE and owner not in society.agents:
        raise BadInput(f"{owner} is no longer in society.toml. Put it back to change its files.")
    old = versions.find(txn, owner, path, number)
    if old.text == documents.read(txn, owner, path):
        return f"{path} already reads as version {number}."
    sources = [command.source, old.source]
    documents.write(txn, owner, path, old.text, OPERATOR, sources)
    told = f"The operator put {path} back to version {number}."
    events.record(txn, "revert", told, owner or None, OPERATOR, sources)
    if owner:
        percepts.notify(txn, owner, told, [command.source])
    newest = versions.history(txn, owner, path)[-1].number
    return f"{path} reads as version {number} again. That is stored as version {newest}."
