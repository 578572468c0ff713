"""Suggestions in a wake: how they are shown, how one is adopted, and what POLICY may hold."""

from collections.abc import Sequence
from functools import cache, partial

from dreams.learning import policy, rulebook, suggestions
from dreams.learning.settings import LEARNING
from dreams.learning.suggestions import SelfEdit, Suggestion, SuggestionOutcome
from dreams.learning.switches import ADOPT, is_on
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.exposure import is_distrusted
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.shown import Shown
from habitat.agent.tool import Arguments, Effect, Result, Step, Tool
from habitat.approvals import selves
from habitat.errors import BadInput
from habitat.life.tools.inward import MAX_SELF_CHARACTERS
from habitat.memory.graph import is_outside
from habitat.prompts import Prompt
from habitat.records import documents, percepts
from habitat.store.db import Txn
from habitat.text import quote
from habitat.trust import holds

HEADING = Prompt("dreams.learning", "suggestions")

_OUTCOMES = {
    selves.Access.FREE: SuggestionOutcome.ADOPTED,
    selves.Access.ASK: SuggestionOutcome.HELD,
    selves.Access.LOCKED: SuggestionOutcome.LAPSED,
}


class Adopt(Arguments):
    suggestion: int


class SuggestionLine:
    """What one wake is shown, and what it has taken up so far."""

    def __init__(self, shown: Sequence[Suggestion]) -> None:
        self.shown = {each.id: each for each in shown}
        self.taken: dict[int, SelfEdit] = {}


_OFFER = Shown[SuggestionLine | None]("suggestions", None)


class _Whole(Line):
    def clipped(self, tokens: int) -> str:
        """Return nothing: nobody should adopt what they have only half seen."""
        return ""


def _gather(draft: Draft) -> Content | None:
    agent, small = draft.agent, draft.engine.small
    if not suggestions.waiting(agent.store, agent.name):
        return None
    current = []
    for each in _waiting(agent):
        is_locked = selves.access(agent, each.change.file) is selves.Access.LOCKED
        if is_locked or each.change.applied_to(draft.read(each.change.file) or "") is None:
            draft.effects.append(partial(_lapse, suggestion=each.id))
        else:
            current.append(each)
    if not current:
        return None
    offer = SuggestionLine(current[:1] if small else current)
    lines = [
        _Whole(_shown(each, small), None, 0, [each.name], partial(_pass, draft, offer, each))
        for each in offer.shown.values()
    ]
    return Content(HEADING.render(agent.store, agent.name, small=small), lines, offer)


def _waiting(agent: Agent) -> list[Suggestion]:
    return [
        each
        for each in suggestions.waiting(agent.store, agent.name)
        if is_on(agent, "policy" if each.change.file == documents.POLICY else "insight")
    ]


def _shown(suggestion: Suggestion, small: bool) -> str:
    file, kind, old, new = suggestion.change
    head = f"Suggestion {suggestion.id}, {file.removesuffix('.md')}"
    if is_outside(suggestion.origin):
        head += f", drawn from the words of {quote(suggestion.origin)}"
    head += ":" if small else f", {kind}. {suggestion.reason}"
    return "\n".join(
        [head, *(f"- {quote(text)}" for text in old), *[f"+ {quote(new)}"] * bool(new)]
    )


def _lapse(txn: Txn, suggestion: int) -> None:
    suggestions.close(txn, suggestion, SuggestionOutcome.LAPSED)


def _pass(draft: Draft, offer: SuggestionLine, suggestion: Suggestion, txn: Txn) -> None:
    """Close a suggestion that was shown and not taken. To write it out in full is to adopt it."""
    if suggestion.id not in offer.taken:
        rewritten = draft.files.get(suggestion.change.file)
        is_made = rewritten is not None and suggestion.change.is_made_in(rewritten)
        outcome = SuggestionOutcome.ADOPTED if is_made else SuggestionOutcome.IGNORED
        suggestions.close(txn, suggestion.id, outcome, draft.id)


def _adopt(draft: Draft, wish: Adopt) -> str:
    agent, offer = draft.agent, draft.shown(_OFFER)
    suggestion = offer.shown.get(wish.suggestion) if offer else None
    if offer is None or suggestion is None or suggestion.name not in draft.sources:
        raise BadInput(f"This wake was shown no suggestion {wish.suggestion}.")
    if suggestion.id in offer.taken:
        return "It is adopted already."
    file = suggestion.change.file
    agent.society.files.take_edits(agent.name)
    text = draft.files.get(file) or selves.intended(agent.store, agent.name, file) or ""
    for earlier in (change for change in offer.taken.values() if change.file == file):
        text = earlier.applied_to(text) or text
    _changed(agent, suggestion.change, text)
    offer.taken[suggestion.id] = suggestion.change
    is_asked = selves.access(agent, file) is selves.Access.ASK
    is_asked = is_asked or is_distrusted(agent, [suggestion.name])
    if holds.binds(draft) and not is_asked and draft.exposure.may_be_followed_by_quiet:
        return holds.reconsider(draft, ADOPT)  # It stays open, for the quiet wake.
    draft.effects.append(partial(_apply, draft, suggestion, draft.call_source))
    if is_asked or holds.binds(draft):
        return f"The change to {file} will go to the operator for approval."
    return f"{file} will be changed."


def _apply(draft: Draft, suggestion: Suggestion, call: str, txn: Txn) -> None:
    """Apply a suggestion to the file as it now is, so that a person's edit meanwhile stays."""
    agent, file = draft.agent, suggestion.change.file
    try:
        text = _changed(agent, suggestion.change, selves.intended(txn, agent.name, file) or "")
    except BadInput as refusal:
        outcome = SuggestionOutcome.LAPSED
        percepts.notify(txn, agent.name, f"Suggestion {suggestion.id} was not made. {refusal}")
    else:
        access = selves.edit(txn, agent, file, text, [suggestion.name, call], suggestion.reason)
        outcome = _OUTCOMES[access]
        rulebook.catch_up(txn, agent.name)
    suggestions.close(txn, suggestion.id, outcome, draft.id)


def _changed(agent: Agent, change: SelfEdit, text: str) -> str:
    if (changed := change.applied_to(text)) is None:
        raise BadInput(f"{change.file} no longer holds what it would replace.")
    is_policy = change.file == documents.POLICY
    limit = agent.settings[LEARNING].policy_characters if is_policy else MAX_SELF_CHARACTERS
    if not policy.may_become(text, changed, limit):
        raise BadInput(_too_long(change.file, limit, changed))
    return changed


def _too_long(file: str, limit: int, text: str) -> str:
    return (
        f"{file} holds {limit:,} characters, and this would make {rulebook.size(text):,}. "
        "Merge or drop something."
    )


async def guard(draft: Draft, step: Step) -> Result | None:
    """Refuse an edit by the agent that would make POLICY too long."""
    if step.tool.spec.name == "rewrite_self" and step.arguments.file == "POLICY":
        limit, text = draft.agent.settings[LEARNING].policy_characters, step.arguments.text
        if rulebook.size(text) > limit:
            return Result(_too_long(documents.POLICY, limit, text), failed=True)
    return None


@cache
def _tool() -> Tool:
    use = "Take up a suggested change to your self, by its number."
    return Tool.of(ADOPT, use, Effect.STAGED, Adopt, _adopt, usable=lambda d: d.shown(_OFFER))


def tools(agent: Agent) -> Sequence[Tool]:
    """Return the tool that adopts a suggestion. A small model would guess at the number."""
    if not (is_on(agent, "policy") or is_on(agent, "insight")):
        return ()
    if not agent.engine().small:
        return (_tool(),)
    first = [each.id for each in _waiting(agent)[:1]]
    return (_tool().narrowed(suggestion={"type": "integer", "enum": first}),) if first else ()


SECTION = Section(_OFFER.section, Place.FRESH, 40, _gather)
