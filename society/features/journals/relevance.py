"""Which of its peers' new entries bear on an agent: on its name, its talk, its aims and spine."""

from collections.abc import Iterator, Sequence

from habitat.memory import words
from habitat.records import documents, goals, journal, messages
from habitat.records.journal import Entry
from habitat.sources import is_outside
from society import ext
from society.features.conversations import matters
from society.features.journals import matching
from society.features.journals.settings import JOURNALS

_NAME, _AIM, _SPINE, _LAST_ENTRY = 3.0, 1.0, 0.7, 0.4
"""Weights. The last entry counts least, or an agent would be shown mostly its own echo."""
_CUE_CHARACTERS = 1_000
_NOTES = 3


def bearing_on(agent: ext.Agent, entries: Sequence[Entry]) -> list[Entry]:
    """Return those that bear on the agent, the most first, and of equals the earlier given."""
    if agent.settings[JOURNALS].choose == "latest" or agent.engine().small:
        return []
    wanted: dict[str, float] = {}
    for weight, text in sorted(_cues(agent)):
        wanted |= dict.fromkeys(words.terms(text[:_CUE_CHARACTERS]), weight)
    scores = matching.scores(agent.store, entries, wanted)
    best = sorted(range(len(entries)), key=scores.__getitem__, reverse=True)
    return [entries[n] for n in best if scores[n]]


def _cues(agent: ext.Agent) -> Iterator[tuple[float, str]]:
    db, name = agent.store, agent.name
    yield _NAME, name
    yield _SPINE, agent.settings.spine
    yield _AIM, documents.read(db, name, documents.CARRY_FORWARD) or ""
    yield from ((_AIM, f"{goal.title} {goal.progress}") for goal in goals.current(db, name))
    yield from ((_AIM, matter["text"] or "") for matter in matters.open_of(db, name))
    last = journal.tail(db, name, 1)
    yield from ((_LAST_ENTRY, entry.text) for entry in last)
    for note in messages.latest_to(db, name, _NOTES):
        # A stranger is not to choose what the agent reads.
        if not is_outside(note.origin) and (not last or note.time >= last[0].time):
            yield _AIM, note.text
