"""The guard: an act that a stranger may have prompted waits for the operator, or a quiet wake."""

from functools import partial

from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.exposure import SECOND_THOUGHT
from habitat.agent.outside_tools import is_outside_tool
from habitat.agent.shown import Shown
from habitat.agent.tool import Result, Step
from habitat.approvals import acts, petitions, selves
from habitat.approvals.petitions import Decision, Petition, PetitionKind
from habitat.errors import BadInput
from habitat.records import events, percepts
from habitat.records.distrust import Distrust
from habitat.sources import SOCIETY
from habitat.store.db import Db, Txn
from habitat.text import quote
from habitat.trust import confidences, grounds, tools

FOREWARNED = Shown[bool]("held", False)


class _HeldSubjects(set[str]):
    """The tools and files for which this wake has had an act held."""


def binds(draft: Draft) -> bool:
    return bool(draft.exposure.stranger) and draft.agent.settings.trust.guard


def is_marked(agent: Agent, tool: str) -> bool:
    """As sensitive, by the operator."""
    listed = (acts.matches(entry, tool) for entry in agent.settings.trust.sensitive)
    return tool not in acts.NEVER_HELD and any(listed)


def _is_sensitive(agent: Agent, step: Step) -> bool:
    name, by_nature = step.call.name, step.tool.sensitive
    if is_outside_tool(name):
        by_nature = not any(acts.matches(entry, name) for entry in agent.settings.trust.harmless)
    elif name == tools.TRUST:
        by_nature = tools.raises(agent, step.arguments)
    elif callable(by_nature):
        by_nature = by_nature(step.arguments)
    return by_nature or is_marked(agent, name)


async def guard(draft: Draft, step: Step) -> Result | None:
    is_rating = step.call.name == tools.TRUST
    if not (is_rating or draft.exposure.is_possible):
        return None
    try:
        if is_rating and tools.needs_the_operator(draft.agent, step.arguments):
            return Result(acts.hold(draft, step))
        is_sensitive = _is_sensitive(draft.agent, step)
        confidence = "" if is_sensitive else confidences.repeated_by(draft.agent, step)
        if is_sensitive or confidence:
            if binds(draft):
                return _hold(draft, step, confidence and f"It repeats {confidence}.")
            _let_pass(draft, step)
    except BadInput as refusal:
        return Result(str(refusal), failed=True)
    return None


def _subject(step: Step) -> str:
    return f"{step.arguments.file}.md" if step.call.name == selves.REWRITE else step.call.name


def _hold(draft: Draft, step: Step, why: str) -> Result | None:
    subject = _subject(step)
    is_edit = subject != step.call.name
    if is_edit and selves.access(draft.agent, subject) is selves.Access.LOCKED:
        return None  # It is refused outright, further on.
    if is_edit and f"{step.arguments.text}\n" == draft.read(subject):
        return Result(f"{step.arguments.file} says that already.")
    try:
        if is_edit:
            selves.ask(draft, subject, f"{step.arguments.text}\n")
        else:
            acts.hold(draft, step, why)
        asked = "The operator will be asked."
    except BadInput as full:
        asked = str(full)
    told = reconsider(draft, subject, has_grounds=grounds.exist(draft))
    # A failure keeps the wake open, so that it can put right what it wrote in good faith.
    is_surprise = not draft.engine.small and not draft.shown(FOREWARNED)
    return Result(" ".join(filter(None, (told, why, asked))), failed=is_surprise)


def reconsider(draft: Draft, subject: str, *, has_grounds: bool = True) -> str:
    """Make the next wake a quiet one, if that could decide. Returns what to tell the model."""
    is_followed = has_grounds and draft.exposure.may_be_followed_by_quiet
    held = draft.state(_HeldSubjects)
    if subject not in held:
        held.add(subject)
        draft.effects.append(partial(_leave_word, draft, subject, is_followed))
    told = f"Not done: this wake has read words that lead to {quote(draft.exposure.stranger)}."
    if is_followed:
        return (
            f"{told} Your next wake leaves out all such words, this call and what you write now. "
            "An act that you choose anew there is not held."
        )
    return told


def _leave_word(draft: Draft, subject: str, is_followed: bool, txn: Txn) -> None:
    name, stranger = draft.agent.name, draft.exposure.stranger
    asked = [petition.source for petition in _held(txn, name, subject)[-1:]]
    told = f"{name}'s {_described(subject)} was held: the wake had read {quote(stranger)}."
    events.record(txn, "held", told, name, sources=[draft.call_source, *asked])
    if is_followed:
        sources = [*asked, *(message.source for message in grounds.trusted_messages(draft))]
        percepts.add(txn, name, SECOND_THOUGHT, subject, SOCIETY, sources, urgent=True)


def _described(subject: str) -> str:
    return f"edit of {subject[:-3]}" if subject.endswith(".md") else f"call of {subject}"


def _let_pass(draft: Draft, step: Step) -> None:
    """What the agent has now decided for itself must not happen again at the operator's yes."""
    subject, name = _subject(step), draft.agent.name
    thoughts = [thought for thought in draft.exposure.second_thoughts if thought.text == subject]
    if thoughts:
        asked = {source for thought in thoughts for source in thought.sources}
        same = acts.canonical(step.call.arguments)
        held = _held(draft.agent.store, name, subject)
        held = [petition for petition in held if petition.source in asked or petition.text == same]
        draft.effects.append(partial(_replace, held, draft.call_source))


def _replace(held: list[Petition], source: str, txn: Txn) -> None:
    for petition in held:
        if petition in petitions.waiting(txn, petition.agent):
            petitions.close(txn, petition, Decision.REPLACED, decided_by=[source])


def _held(db: Db, agent: str, subject: str) -> list[Petition]:
    return [
        petition
        for petition in petitions.waiting(db, agent)
        if petition.kind in (PetitionKind.ACT, PetitionKind.EDIT)
        and petition.subject == subject
        and Distrust(db).behind(petition.sources)
    ]
