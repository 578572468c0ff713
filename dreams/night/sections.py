"""The sections of a wake's prompt that show the life so far, the last dream and what it queued."""

import re
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache

from actors.time import DAY, HOUR
from dreams.night import citing, records, story, tonight
from dreams.night.citing import CitedLine
from dreams.night.consolidate import DREAMT_THROUGH
from dreams.night.outdated import Outdated
from habitat import sources
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.news import percept_section
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.shown import QUEUED
from habitat.life import tail
from habitat.life.sections import second_hand
from habitat.records import documents, journal, percepts
from habitat.store.db import Cache, Db, until_written
from habitat.text import estimate_tokens

_DREAMS_MARKUP = re.compile(r"(?m)^## .*\n|^\n| \[[^\[\]]*#\d+\]$")
_QUEUED_PART = re.compile(rf"(?m)^## {records.HEADINGS['attend']}\n(?:- .*#\d+\]\n)*")
_HAPPENED_PART = re.compile(rf"(?m)^(## {records.HEADINGS['happened']}\n)((?:- .*\n)*)")
_CITING_LINE = re.compile(r"(?m)^- .* \[[^\[\]#]*#(\d{1,18})[^\[\]]*\]\n")
"""With the first entry that it cites."""
_PART_FOR_THE_TAIL = 6
_LONGEST_DAY = 24
"""In entries. An agent that writes more has left its tail behind by nightfall."""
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
    if not (whole := documents.read(store, name, documents.DREAM)):
        return None
    if not (text := _not_said_elsewhere(whole, first := _first_in_sight(draft))):
        return None
    behind = draft.behind(documents.DREAM)
    is_distrusted = behind and draft.exposure.distrust.behind(behind)
    if not is_distrusted or (dream := records.latest(store, name)) is None:
        # A small model would copy the headings and citations.
        shown = _DREAMS_MARKUP.sub("", text) if draft.engine.small else text
        return Content(_HEADING, [Line(_unmarked(shown))], text)
    select = "SELECT id, part, text, sources FROM dream_lines WHERE dream = ? ORDER BY id"
    lines = [
        second_hand(
            draft,
            f"{_unmarked(text)} [{', '.join(sources.unpack(cited))}]",
            [f"dream-line:{number}"],
            f"- {records.HEADINGS[part]}: ",
        )
        for number, part, text, cited in store.rows(select, dream.id)
        if part == "recurs"
        or (
            part == "happened"
            and CitedLine.stored("", sources.unpack(cited), "").entries < (first,)
        )
    ]
    return Content(_HEADING, lines, "\n".join(line.whole for line in lines))


def _unmarked(text: str) -> str:
    """Why a line is a quotation concerns the operator. For the agent, quotation marks do."""
    return text.replace(citing.IN_ITS_PLACE, "")


def _first_in_sight(draft: Draft) -> int:
    """Return the oldest entry that the journal's tail shows, and at this pace will show all day.

    A line that tells only of such entries says nothing new. One that came back during the day
    would cost the provider's cache of the prompt.
    """
    store, name = draft.agent.store, draft.agent.name
    dreamt, written = DREAMT_THROUGH.get(store, name), journal.length(store, name)
    entries = tail.of(draft).whole
    if draft.engine.small or not entries or not entries[-1].number <= dreamt <= written:
        return dreamt + 1
    room = (draft.settings.wake.prompt_tokens or draft.engine.prompt_tokens) // _PART_FOR_THE_TAIL
    is_shortened = len(entries) < min(tail.length(draft, written), written)
    if is_shortened or sum(estimate_tokens(entry.text) for entry in entries) > room:  # Or cut.
        return dreamt + 1
    last_day = journal.after(store, name, max(dreamt - _LONGEST_DAY, 0), min(dreamt, _LONGEST_DAY))
    a_day = sum(last_day[-1].time - entry.time < DAY - HOUR for entry in last_day)
    by_night = max(dreamt + a_day - 1, written)
    return min(by_night - tail.length(draft, by_night), dreamt) + 1


@lru_cache(maxsize=1_024)
def _not_said_elsewhere(dream: str, first: int) -> str:
    """Return a dream's text without what it queued, or what happened from this entry on."""

    def unless_shown(line: re.Match[str]) -> str:
        return line[0] if int(line[1]) < first else ""

    def shortened(part: re.Match[str]) -> str:
        lines = _CITING_LINE.sub(unless_shown, part[2])
        return part[1] + lines if lines else ""

    unqueued = _QUEUED_PART.sub("", dream).strip()
    return _HAPPENED_PART.sub(shortened, f"{unqueued}\n").strip()


@until_written("dreams")
def _has_dreamt(db: Db, agent: str) -> bool:
    return records.latest(db, agent) is not None


def _life_so_far(draft: Draft) -> Content | None:
    agent, store, name = draft.agent, draft.agent.store, draft.agent.name
    if not _has_dreamt(store, name) or draft.engine.small or not draft.settings.dreams.story_nights:
        return None
    tokens = (draft.settings.wake.prompt_tokens or draft.engine.prompt_tokens) // 5
    cursors = DREAMT_THROUGH.get(store, name), story.TOLD_THROUGH.get(store, name)
    first = _first_in_sight(draft)
    made_from, known = (cursors, first, tokens, agent.society.zone), _PAST.of(store)
    if name not in known or known[name][0] != made_from:
        known[name] = made_from, _past(agent, tokens, first)
    lines = known[name][1]
    if draft.exposure.is_possible:
        lines = [second_hand(draft, line.text[2:], line.rests_on, "- ") for line in lines]
    return Content("Your life so far", lines) if lines else None


def _past(agent: Agent, tokens: int, first_in_sight: int) -> list[Line]:
    """Return the story, and then in the places that it leaves, the nights before the last."""
    store, name = agent.store, agent.name
    if (dream := records.latest(store, name)) is None:
        return []
    last, told = date.fromisoformat(dream.night) - timedelta(1), story.lines(store, name)
    nights = story.of_nights(store, name, last - timedelta(_NIGHTS_SHOWN - 1), last, "happened")
    nights = [line for line in nights if line.entries[0] < first_in_sight]
    cited = {number for line in told for number in line.entries}
    untold = [line for line in nights if not cited.issuperset(line.entries)]
    wanted = citing.distinct(story.in_turns(told, untold[: _PAST_LINES - len(told)]))
    entries = citing.entries_behind(store, name, wanted)
    outdated = Outdated(store, name)
    shown: dict[CitedLine, Line] = {}
    for each in (line for line in wanted if entries.keys() >= set(line.entries)):
        days = citing.days_of(each, entries, agent.society.zone)
        text = _unmarked(each.text) + outdated.mark(each, entries)
        line = Line(f"- {days}: {text} [{', '.join(each.ids(name))}]", rests_on=[each.source])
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
