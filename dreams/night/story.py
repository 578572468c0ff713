"""The weeks and the story of a life in the store, and how the story is kept short."""

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import chain, pairwise, zip_longest

from dreams.night.citing import CitedLine
from habitat import sources
from habitat.store.db import Db
from habitat.store.state import Slot
from habitat.store.table_spec import Prose, Row, TableSpec

WEEKS = TableSpec(
    "weeks",
    {"last_night": str, "text": Prose},
    cited_as="week",
    meaning="A line of an agent's account of one week",
)
STORY = TableSpec(
    "story", {"text": Prose}, meaning="A line of an agent's life story, until it is ended"
)
TOLD_THROUGH = Slot[int]("story told through", int, 1)
"""The last night of the last week, as the ordinal of its date."""

MOST_LINES = 10
_STRETCHES = 4


def lines(db: Db, agent: str) -> list[CitedLine]:
    """Return the agent's story, in the order of its life."""
    return in_order(as_lines(STORY.rows(db, agent)))


def as_lines(rows: Iterable[Row]) -> list[CitedLine]:
    found = (CitedLine.stored(row["text"], row.sources, row.source) for row in rows)
    return [line for line in found if line.text and line.entries]


def of_nights(db: Db, agent: str, first: date, last: date, *parts: str) -> list[CitedLine]:
    """Return these parts of some nights' dreams: each night's first line, then each second, …"""
    nights: dict[str, list[CitedLine]] = {}
    for night, number, part, text, cited in db.rows(
        "SELECT night, l.id, part, l.text, l.sources FROM dreams d JOIN dream_lines l"
        " ON l.dream = d.id WHERE agent = ? AND night BETWEEN ? AND ? ORDER BY night DESC, l.id",
        *(agent, first.isoformat(), last.isoformat()),
    ):
        line = CitedLine.stored(text, sources.unpack(cited), f"dream-line:{number}")
        if part in parts and line.text and line.entries:
            nights.setdefault(night, []).append(line)
    return in_turns(*nights.values())


def in_turns(*groups: Sequence[CitedLine]) -> list[CitedLine]:
    return list(filter(None, chain.from_iterable(zip_longest(*groups))))


def in_order(told: Iterable[CitedLine]) -> list[CitedLine]:
    return sorted(told, key=lambda line: line.entries)


def bounded(wanted: Sequence[CitedLine], spare: Sequence[CitedLine]) -> list[CitedLine]:
    """Return at most MOST_LINES, with no quarter of the life left out that has a line to give.

    A model favours what is recent. `spare` lines are used only for a quarter that it has emptied.
    """
    length = max((line.entries[-1] for line in (*wanted, *spare)), default=0) + 1

    def stretch(line: CitedLine) -> int:
        return line.entries[0] * _STRETCHES // length

    kept = list(wanted)
    for line in spare:
        if not any(stretch(each) == stretch(line) or each.overlaps(line) for each in kept):
            kept.append(line)
    kept = in_order(kept)
    while len(kept) > MOST_LINES:
        stretches = ([line for line in kept if stretch(line) == n] for n in range(_STRETCHES))
        crowded = max(stretches, key=len)
        neighbours = pairwise(crowded)
        kept.remove(min(neighbours, key=lambda two: two[1].entries[0] - two[0].entries[0])[1])
    return kept
