"""The numbers that ranking needs about each of an agent's memories, as arrays.

All of it follows from the store, and only what is new is taken in. A memory's place is its
index in the arrays. Place 0 stands for no memory, so a missing neighbour needs no special case.
"""

from array import array
from bisect import bisect_left
from collections.abc import Collection, Iterable
from itertools import repeat
from typing import TypeAlias

from actors.time import HOUR, Instant
from habitat.late import np
from habitat.memory import graph, keywords, traits, words
from habitat.memory.additions import Addition, Additions
from habitat.memory.graph import LED_TO, MemoryKind
from habitat.store.db import Cache, Db, until_written

Places: TypeAlias = "np.typing.NDArray[np.int64]"
Scores: TypeAlias = "np.typing.NDArray[np.float64]"
Postings: TypeAlias = "array[int]"
"""The places of the memories that hold a term, rising. Never changed once made."""
_Standing: TypeAlias = tuple[int, Instant, int, str | None, str | None, int | None]

UNDATED, _FOR_EVER = -(2**62), 2**62
_PAUSE = 2 * HOUR
"""A longer silence starts a new conversation."""
_COLUMNS = 13
_TERMS_KEPT = 4_000
_FEW = 200
"""After more new memories than this, it is quicker to ask the keyword index again."""
_NOWHERE = array("q")
_SCANNED_PER_SEARCH = 12
"""So many places are passed over in the time of one binary search."""
_OF_ACTS = MemoryKind.EPISODIC, MemoryKind.PROCEDURAL

_CATALOGS = Cache[dict[str, "Catalog"]](lambda _: {})


class Catalog:
    def __init__(self, agent: str) -> None:
        self.agent = agent
        self.size = 0
        self.total_terms = 0
        self.conversations = 0
        self.speakers: dict[str, int] = {}
        self.speakers_by_term: dict[str, list[int]] = {}
        self.cannots: dict[int, Instant] = {}
        """Each belief that something cannot be done, and when it last had evidence."""
        self.has_distilled = self.has_imports = False
        self.last_notable = 0
        """The highest of `notable`."""
        self.holds_an_outcome = False
        """Whether it has ever believed that an act led to something."""
        self._void: list[int] = []
        self._void_terms: set[str] = set()
        self.last_fall = 0
        """The id of the last standing that gave a memory a successor."""
        self._last_memory = self._last_standing = 0
        self._has_every_term = True
        self._postings: dict[str, Postings] = {}
        """Of every term at first, and later of those searched lately, the least recent first."""
        self._newest: dict[str, list[int]] = {}
        """The postings of the block that the keyword index may lack."""
        self._unposted: list[tuple[int, str]] = []
        """The places and texts that are to be added to those when they are next needed."""
        self._spread(np.zeros((_COLUMNS, 64), np.int64))
        self.hidden[0] = 1
        self.happened[0] = UNDATED

    @staticmethod
    def of(db: Db, agent: str) -> "Catalog":
        if (catalog := _CATALOGS.of(db).get(agent)) is None:
            catalog = _CATALOGS.of(db)[agent] = Catalog(agent)
        catalog.refresh(db)
        return catalog

    def refresh(self, db: Db) -> None:
        if additions := Additions.of(db, self.agent).take(db, after=self._last_memory):
            self._add(additions)
        if standings := _standings_after(db, self.agent, self._last_standing):
            self._restate(standings)

    def places(self, ids: Places) -> Places:
        """Return the place of each id. They must be this agent's."""
        return np.searchsorted(self.ids[: self.size + 1], ids)

    def is_hidden(self, memory: int) -> bool:
        return bool(self.hidden[self.place(memory)])

    def is_lived_entry(self, memory: int) -> bool:
        place = self.place(memory)
        return not (self.derived[place] or self.imported[place])

    def heir(self, place: int) -> int:
        """Return the first of a hidden memory's successors that is in recall, if any."""
        passed = set()
        while self.hidden[place] and place not in passed:
            passed.add(place)
            place = int(self.successor[place])
        return 0 if self.hidden[place] else place

    def holding(self, db: Db, terms: Iterable[str]) -> list[Postings]:
        """Return the places that hold each term, the rarest term first."""
        if self._has_every_term:
            return sorted(map(self._postings.get, terms, repeat(_NOWHERE)), key=len)
        return sorted([self._look_up(db, term) for term in terms], key=len)

    def count_holding(self, db: Db, term: str) -> int:
        if self._has_every_term:
            return len(self._postings.get(term, _NOWHERE))
        return len(self._look_up(db, term))

    def void_terms(self, db: Db) -> set[str]:
        """Return the terms of all that has ever been overturned, mistaken or forgotten."""
        while self._void:
            self._void_terms.update(words.terms(graph.get(db, self._void.pop()).text))
        return self._void_terms

    def _look_up(self, db: Db, term: str) -> Postings:
        places = self._postings.pop(term, None)
        if places is None:
            ids = np.fromstring(keywords.holding(db, self.agent, term), np.int64, sep=",")
            places = array("q", self.places(ids).tobytes())
            places.extend(self._newest_holding(term, after=places[-1] if places else 0))
        self._postings[term] = places
        if len(self._postings) > _TERMS_KEPT:
            del self._postings[next(iter(self._postings))]
        return places

    def _newest_holding(self, term: str, after: int) -> list[int]:
        for place, text in self._unposted:
            for held in words.terms(text):
                self._newest.setdefault(held, []).append(place)
        self._unposted.clear()
        return [place for place in self._newest.get(term, ()) if place > after]

    def _spread(self, table: Places) -> None:
        self._table = table
        self.ids, self.happened, self.terms, self.traits, self.speaker = table[:5]
        self.before, self.after, self.conversation = table[5:8]
        self.derived, self.imported, self.hidden, self.successor = table[8:12]
        self.notable = table[12]
        """A look back may show a memory while this is above the keeper's cursor.

        So beliefs and imports always, what the agent saw or was told until the keeper has read
        it, and its own musings never.
        """

    def place(self, memory: int) -> int:
        return bisect_left(self.ids.data, memory, hi=self.size + 1)

    def _add(self, additions: list[Addition]) -> None:
        if len(additions) > _FEW:
            self._postings.clear()
            self._has_every_term = False
        for memory, kind, speaker, dated, follows, terms, bits, text, file, evidence in additions:
            happened = UNDATED if dated is None else dated
            place, before = self.size + 1, self.place(follows) if follows else 0
            if place == len(self.ids):
                self._spread(np.hstack([self._table, np.zeros_like(self._table)]))
            if before and abs(happened - self.happened[before]) <= _PAUSE:
                self.after[before], conversation = place, self.conversation[before]
            else:
                before, conversation = 0, place
                self.conversations += 1
            row = memory, happened, terms, bits, self._speaker(speaker), before, 0, conversation
            is_derived, is_imported = kind != "entry", file is not None
            notable = _FOR_EVER if is_derived or is_imported else memory if evidence else 0
            self._table[:, place] = (*row, is_derived, is_imported, 0, 0, notable)
            self.has_distilled |= is_derived
            self.has_imports |= is_imported
            self.last_notable = max(self.last_notable, notable)
            if memory // keywords.BLOCK != self._last_memory // keywords.BLOCK:
                self._newest, self._unposted = {}, []
            self._unposted.append((place, text))
            self.size, self._last_memory = place, memory
            self.holds_an_outcome |= kind in _OF_ACTS and LED_TO in text
            self.total_terms += terms
            if self._has_every_term or self._postings:
                self._post(place, words.terms(text))

    def _post(self, place: int, terms: Iterable[str]) -> None:
        postings, only_here = self._postings, array("q", [place])
        for term in terms if self._has_every_term else postings.keys() & terms:
            postings[term] = postings.get(term, _NOWHERE) + only_here
        self._has_every_term &= len(postings) < _TERMS_KEPT

    def _restate(self, standings: list[_Standing]) -> None:
        for row, time, memory, status, shelved, successor in standings:
            self._last_standing, place = row, self.place(memory)
            self.hidden[place] = shelved is not None
            self.successor[place] = self.place(successor) if successor else 0
            if graph.is_void(status, shelved):
                self._void.append(memory)
            self.last_fall = row if successor else self.last_fall
            if status and not (shelved or successor) and self.traits[place] & traits.CANNOT:
                self.cannots[memory] = time
            else:
                self.cannots.pop(memory, None)

    def _speaker(self, name: str) -> int:
        if name and name not in self.speakers:
            self.speakers[name] = len(self.speakers) + 1
            for word in words.split(name):
                self.speakers_by_term.setdefault(word, []).append(self.speakers[name])
        return self.speakers.get(name, 0)


@until_written("standings")
def _standings_after(db: Db, agent: str, after: int) -> list[_Standing]:
    select = "SELECT id, time, memory, status, shelved, successor FROM standings"
    return db.rows(f"{select} WHERE agent = ? AND id > ? ORDER BY id", agent, after)


def among(places: Collection[int], holding: Postings) -> Iterable[int]:
    """Return those of the places that hold a term, at a cost that `places` bounds."""
    if len(holding) <= _SCANNED_PER_SEARCH * len(places):
        return filter(places.__contains__, holding)
    last = len(holding) - 1
    return [place for place in places if holding[bisect_left(holding, place, hi=last)] == place]
