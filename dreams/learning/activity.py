"""What an agent has lately done, wake by wake."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from actors.time import Instant
from habitat import sources
from habitat.memory import traits, words
from habitat.memory.graph import is_outside
from habitat.records import journal
from habitat.records.actions import Act
from habitat.records.journal import Entry
from habitat.store.db import Db
from habitat.store.state import Slot
from habitat.text import to_json

_READ_CHARACTERS = 600
_ALIKE = 0.7
_ACTS_PER_WAKE = 40


class PastWake(NamedTuple):
    """One that finished."""

    entry: Entry
    acts: Sequence[Act]
    micro_usd: int
    shown: Sequence[str]
    """The sources of its entry."""

    @property
    def terms(self) -> frozenset[str]:
        return terms_of(self.entry.text)

    @property
    def notes(self) -> list[str]:
        return [source for source in self.shown if source.startswith("message:")]

    @property
    def read(self) -> Iterator[tuple[str, int]]:
        """Yield the author and number of each peer's entry that the wake read."""
        return filter(None, map(sources.parse_entry_id, self.shown))


class Reviewed(NamedTuple):
    """How many wakes and entries an agent had at its last review, and when that was."""

    wakes: int = 0
    through: int = 0
    time: Instant = 0


REVIEWED = Slot[Reviewed]("reviewed", Reviewed, Reviewed())


def up_to(db: Db, agent: str, number: int, count: int) -> list[PastWake]:
    """Return the wakes that end with this entry, oldest first."""
    return _read(db, agent, journal.after(db, agent, max(number - count, 0), min(count, number)))


def at(db: Db, agent: str, numbers: Iterable[int]) -> list[PastWake]:
    """Return the wakes that wrote these entries, however long ago."""
    entries = (journal.find(db, agent, number) for number in numbers)
    return _read(db, agent, list(filter(None, entries)))


def _read(db: Db, agent: str, entries: Sequence[Entry]) -> list[PastWake]:
    if not entries:
        return []
    # A wake ends in the transaction that writes its entry, which cites the wake's last call.
    shown = [entry.sources for entry in entries]
    calls = [int(each[0][5:]) if each and each[0].startswith("call:") else 0 for each in shown]
    wakes = {
        call: (wake, spent or 0)
        for call, wake, spent in db.execute(
            "SELECT c.id, w.id, w.micro_usd FROM calls c JOIN wakes w ON w.id = c.wake"
            " WHERE c.id IN (SELECT value FROM json_each(?))",
            to_json(calls),
        )
    }
    acts = _acts_since(db, agent, min(wakes.values())[0]) if wakes else {}
    found = []
    for entry, call, cited in zip(entries, calls, shown, strict=True):
        wake, spent = wakes.get(call, (0, 0))
        found.append(PastWake(entry, acts.get(wake, [])[::-1][:_ACTS_PER_WAKE], spent, cited))
    return found


def _acts_since(db: Db, agent: str, first_wake: int) -> dict[int, list[Act]]:
    """Return the agent's acts by wake, the newest first."""
    acts = defaultdict(list)
    for wake, *act in db.execute(
        "SELECT wake, id, tool, substr(arguments, 1, ?1), coalesce(outcome, ''),"
        " substr(coalesce(result, ''), 1, ?1), coalesce(origin, '') FROM actions"
        " WHERE agent = ?2 AND (wake < ?3 OR tool NOT IN ('sleep', 'read_page')) ORDER BY id DESC",
        _READ_CHARACTERS,
        agent,
        first_wake,
    ):
        if wake < first_wake:
            break
        acts[wake].append(Act._make(act))
    return acts


def least_trusted(agent: str, origins: Iterable[str]) -> str:
    """Return the least trusted of these origins.

    What rests on words from outside the home is trusted no more than they are.
    """
    return next(filter(is_outside, origins), agent)


@lru_cache(maxsize=4_096)
def terms_of(text: str) -> frozenset[str]:
    return frozenset(words.terms(text[:_READ_CHARACTERS]))


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared) if shared else 0.0


def say_the_same(one: str, other: str) -> bool:
    """Return whether two texts agree, going by their words and by whether they deny."""
    close = likeness(terms_of(one), terms_of(other)) >= _ALIKE
    return close and traits.denies(one) == traits.denies(other)
