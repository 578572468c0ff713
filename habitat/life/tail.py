"""What a wake is shown of its own journal: the newest entries whole, and the start of others."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.feature import features_of
from habitat.records import journal
from habitat.records.journal import Entry
from habitat.text import clip, estimate_tokens

_ALWAYS_WHOLE = 2
_TOKENS_AN_ENTRY = 100
_START_TOKENS = 40
_text = attrgetter("text")


class Rereading(NamedTuple):
    """A feature provides it, if it has a tool that gives an entry whole by its id."""

    is_free_for: Callable[[Agent], bool]


class Tail(NamedTuple):
    """Each part has its newest entry first."""

    whole: list[Entry]
    begun: Sequence[Entry] = ()


def length(draft: Draft, written: int) -> int:
    """Return the most entries that a wake is shown of a journal that has so many."""
    count = draft.settings.wake.journal_tail
    if count and not draft.engine.small:
        # The tail grows, then drops its older half at once, so most prompts extend the last one.
        count += written % count
    return count


def _room(draft: Draft) -> int:
    """Return the tokens for the entries that are shown whole."""
    wake = draft.settings.wake
    return wake.journal_tokens or _TOKENS_AN_ENTRY * wake.journal_tail


def of(draft: Draft) -> Tail:
    if (tail := draft.states.get(Tail)) is None:
        tail = draft.states[Tail] = _divided(draft)
    return tail


def keep_whole(draft: Draft) -> None:
    """For a prompt that comes with no tools."""
    draft.states[Tail] = Tail(_entries(draft))


def _entries(draft: Draft) -> list[Entry]:
    store, name = draft.agent.store, draft.agent.name
    written = journal.length(store, name)
    return journal.after(store, name, written - length(draft, written))[::-1]


def _divided(draft: Draft) -> Tail:
    """No entry is shortened for an agent that could not read the rest of it."""
    agent, entries, left = draft.agent, _entries(draft), _room(draft)
    if estimate_tokens("".join(map(_text, entries))) <= left:
        return Tail(entries)
    for place, entry in enumerate(entries):
        if (left := left - estimate_tokens(entry.text)) < 0 and place >= _ALWAYS_WHOLE:
            tools = features_of(agent.society).provided(Rereading)
            if any(tool.is_free_for(agent) for tool in tools):
                return Tail(entries[:place], entries[place : draft.settings.wake.journal_tail])
            break
    return Tail(entries)


def start_of(text: str) -> str:
    """Return a text's first words, or all of it if little would be saved."""
    if estimate_tokens(text) <= 2 * _START_TOKENS:
        return text
    start = clip(text, _START_TOKENS)
    words = start.rpartition(" ")[0]
    return f"{words}…" if 2 * len(words) > len(start) else start
