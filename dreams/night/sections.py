"""The sections of a wake's prompt that show the last dream, and what it queued."""

import re
from dataclasses import replace

from dreams.night import records, tonight
from habitat import sources
from habitat.agent.draft import Draft
from habitat.agent.news import percept_section
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.shown import QUEUED
from habitat.life.sections import document, second_hand
from habitat.records import documents, percepts

_DREAMS_MARKUP = re.compile(r"(?m)^## .*\n|^\n| \[[^\[\]]*#\d+\]$")
_whole_dream = document(documents.DREAM, "Your last dream")


def _dream(draft: Draft) -> Content | None:
    """Return the dream, line by line if any leads to a stranger: a quiet wake keeps the rest."""
    store, dreamt = draft.agent.store, _whole_dream(draft)
    behind = draft.behind(documents.DREAM)
    if dreamt is None or not behind or not draft.exposure.distrust.behind(behind):
        return dreamt and (_plainly(dreamt) if draft.engine.small else dreamt)
    if (dream := records.latest(store, draft.agent.name)) is None:
        return dreamt
    select = "SELECT id, part, text, sources FROM dream_lines WHERE dream = ? ORDER BY id"
    lines = [
        second_hand(
            draft,
            f"{text} [{', '.join(sources.unpack(cited))}]",
            [f"dream-line:{number}"],
            f"- {records.HEADINGS[part]}: ",
        )
        for number, part, text, cited in store.rows(select, dream.id)
    ]
    return Content(dreamt.heading, lines, "\n".join(line.whole for line in lines))


def _plainly(dream: Content) -> Content:
    """Return the dream without headings and citations, which a small model would copy."""
    return replace(dream, lines=[Line(_DREAMS_MARKUP.sub("", line.text)) for line in dream.lines])


def _queued(draft: Draft, percept: percepts.Percept) -> tuple[str, str | None]:
    line = second_hand(draft, percept.text, percept.sources, "- ")
    return line.text, line.quoted


SECTIONS = (
    Section("dream", Place.STABLE, 12, _dream, before="journal", warns_if_cut=False),
    replace(
        percept_section(
            QUEUED.section, Place.FRESH, 8, tonight.QUEUED, "To take up, from your dream", _queued
        ),
        before="notices",
    ),
)
