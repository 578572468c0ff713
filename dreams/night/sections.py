"""The sections of a wake's prompt that show the life so far, the last dream and what it queued."""

import re
from dataclasses import replace
from datetime import date, timedelta

from dreams.night import citing, records, story, tonight
from dreams.night.citing import CitedLine
from dreams.night.consolidate import DREAMT_THROUGH
from habitat import sources
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.news import percept_section
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.shown import QUEUED
from habitat.life.sections import second_hand
from habitat.records import documents, percepts
from habitat.store.db import Cache

_DREAMS_MARKUP = re.compile(r"(?m)^## .*\n|^\n| \[[^\[\]]*#\d+\]$")
_QUEUED_PART = re.compile(rf"(?m)^## {records.HEADINGS['attend']}\n(?:- .*#\d+\]\n)*")
_HEADING = "Your last dream"
_NIGHTS_SHOWN = 6
_PAST_LINES = story.MOST_LINES + _NIGHTS_SHOWN
_PAST = Cache[dict[str, tuple[object, list[Line]]]](lambda _: {})
"""By agent: what its lines were made from, and the lines. They change only in the night."""


def _dream(draft: Draft) -> Content | None:
    """Return the dream, line by line if any leads to a stranger: a quiet wake keeps the rest.

    What it says to attend to is left to the queue, or it would stay in sight once settled.
    """
    store, name = draft.agent.store, draft.agent.name
    if not (
        text := _QUEUED_PART.sub("", documents.read(store, name, documents.DREAM) or "").strip()
    ):
        return None
    behind = draft.behind(documents.DREAM)
    is_distrusted = behind and draft.exposure.distrust.behind(behind)
    if not is_distrusted or (dream := records.latest(store, name)) is None:
        # A small model would copy the headings and citations.
        shown = _DREAMS_MARKUP.sub("", text) if draft.engine.small else text
        return Content(_HEADING, [Line(shown)], text)
    select = "SELECT id, part, text, sources FROM dream_lines WHERE dream = ? ORDER BY id"
    lines = [
        second_hand(
            draft,
            f"{text} [{', '.join(sources.unpack(cited))}]",
            [f"dream-line:{number}"],
            f"- {records.HEADINGS[part]}: ",
        )
        for number, part, text, cited in store.rows(select, dream.id)
        if part != "attend"
    ]
    return Content(_HEADING, lines, "\n".join(line.whole for line in lines))


def _life_so_far(draft: Draft) -> Content | None:
    if draft.engine.small or not draft.settings.dreams.story_nights:
        return None
    agent, store, name = draft.agent, draft.agent.store, draft.agent.name
    tokens = (draft.settings.wake.prompt_tokens or draft.engine.prompt_tokens) // 5
    cursors = DREAMT_THROUGH.get(store, name), story.TOLD_THROUGH.get(store, name)
    made_from, known = (cursors, tokens, agent.society.zone), _PAST.of(store)
    if name not in known or known[name][0] != made_from:
        known[name] = made_from, _past(agent, tokens)
    lines = known[name][1]
    if draft.exposure.is_possible:
        lines = [second_hand(draft, line.text[2:], line.rests_on, "- ") for line in lines]
    return Content("Your life so far", lines) if lines else None


def _past(agent: Agent, tokens: int) -> list[Line]:
    """Return the story, and then in the places that it leaves, the nights before the last."""
    store, name = agent.store, agent.name
    if (dream := records.latest(store, name)) is None:
        return []
    last, told = date.fromisoformat(dream.night) - timedelta(1), story.lines(store, name)
    nights = story.of_nights(store, name, last - timedelta(_NIGHTS_SHOWN - 1), last, "happened")
    cited = {number for line in told for number in line.entries}
    untold = [line for line in nights if not cited.issuperset(line.entries)]
    wanted = citing.distinct(story.in_turns(told, untold[: _PAST_LINES - len(told)]))
    entries = citing.entries_behind(store, name, wanted)
    shown: dict[CitedLine, Line] = {}
    for each in (line for line in wanted if entries.keys() >= set(line.entries)):
        days = citing.days_of(each, entries, agent.society.zone)
        line = Line(f"- {days}: {each.text} [{', '.join(each.ids(name))}]", rests_on=[each.source])
        if line.tokens <= tokens:
            shown[each], tokens = line, tokens - line.tokens
    return [shown[each] for each in story.in_order(shown)]


def _queued(draft: Draft, percept: percepts.Percept) -> tuple[str, str | None]:
    line = second_hand(draft, percept.text, percept.sources, "- ")
    return line.text, line.quoted


SECTIONS = (
    Section("story", Place.STABLE, 8, _life_so_far, before="journal", warns_if_cut=False),
    Section("dream", Place.STABLE, 12, _dream, before="journal", warns_if_cut=False),
    replace(
        percept_section(
            QUEUED.section, Place.FRESH, 8, tonight.QUEUED, "To take up, from your dream", _queued
        ),
        before="notices",
    ),
)
