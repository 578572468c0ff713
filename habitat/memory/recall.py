"""Recall and prediction: seeds from keywords and meaning, then a short walk over the graph."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import filterfalse, islice
from typing import NamedTuple

from actors.time import Instant
from habitat.late import np
from habitat.memory import deeds, earlier, graph, peer_entries, phrases, words
from habitat.memory.catalog import Catalog, Places
from habitat.memory.graph import BeliefStatus, Link, Memory, MemoryKind, Relation
from habitat.memory.matches import Matches
from habitat.memory.peer_entries import PeerEntries
from habitat.memory.peer_matches import PeerMatches
from habitat.memory.query import Query
from habitat.memory.ranking import Probe, Ranked, rank, rank_by_words, score_alone
from habitat.memory.statements import gist
from habitat.store.db import Db


class Effort(NamedTuple):
    """Ceilings on one search's work, whatever the memory's size."""

    terms: int
    scored: int
    """Memories scored by their keywords."""
    seeds: int
    hops: int
    frontier: int
    """Memories whose links are followed at each hop."""
    in_context: bool
    """Whether a memory is scored in the light of its conversation, or on its own words."""


THOROUGH = Effort(terms=32, scored=1_500, seeds=50, hops=2, frontier=8, in_context=True)
QUICK = Effort(terms=6, scored=100, seeds=12, hops=1, frontier=2, in_context=False)

_STEP_COST = 0.7
_JUST_AFTER = 0.01
_UNVERIFIED_OUTCOME = 0.6
_WEAKEST_MATCH = 0.25
_WEAKEST_PREDICTION = 0.05
_LONGEST_CHAIN = 3


class Hit(NamedTuple):
    memory: Memory
    score: float


class Prediction(NamedTuple):
    chain: tuple[Memory, ...]
    """From the memory that is like the act, to the effect. One memory may hold both."""
    links: tuple[Link, ...]
    strength: float


class Search:
    """One query against one agent's memory. The keywords are looked up when it is made."""

    def __init__(
        self,
        db: Db,
        catalog: Catalog,
        query: Query,
        effort: Effort = THOROUGH,
        known_before: Instant | None = None,
    ) -> None:
        self._db, self._catalog, self._effort = db, catalog, effort
        self.query, self.size = query, catalog.size
        self.read: PeerEntries | None = None
        """What the agent has read of its peers' journals, for a caller that wants it searched."""
        self.kept_through: int | None = None
        """The keeper's cursor, for a caller that wants only what is `Catalog.notable`."""
        terms = query.terms[: 4 * effort.terms]
        limits = effort.terms, effort.scored, known_before
        self._matches = Matches(db, catalog, terms, *limits) if catalog.size else None
        if self._matches is not None and query.names and not self._matches.rarity:
            self._matches = Matches(db, catalog, query.names, *limits)
        self.unknown_share = self._matches.unknown / len(terms) if self._matches and terms else 0.0
        """Of the query's terms, those that no memory holds."""
        self.came_from: dict[int, int] = {}
        """After `recall`: for each memory that the walk reached, the one before it."""
        self.in_place_of: dict[int, int] = {}
        """After `recall`: for each seed that replaced another, the one that matched."""

    def recall(self, limit: int, probe: Probe | None = None) -> list[Hit]:
        return list(islice(self.hits(limit, probe, by_phrases=True), limit))

    def hits(
        self, limit: int, probe: Probe | None = None, *, by_phrases: bool = False
    ) -> Iterator[Hit]:
        """Yield the best first, reading each only when asked for.

        Past `limit`, some are missing.
        """
        db, catalog = self._db, self._catalog
        if probe is not None:  # It took time, in which a memory may have been forgotten.
            catalog.refresh(db)
        standouts = probe.standouts if probe else {}
        points = {int(catalog.ids[place]): each.text for place, each in standouts.items()}
        points |= {key: each.text for key, each in probe.peer_standouts.items()} if probe else {}
        peers = self.read and PeerMatches(db, catalog, self.read, self.query)
        # Entities are walked through and then left out, as are repeats.
        room = limit * (3 if standouts else 1) + self._effort.frontier
        seeds = self._seeds(probe, limit, peers.coverage if peers else 0)
        notable, through = catalog.notable.data, self.kept_through
        if through is not None:
            seeds = [seed for seed in seeds if notable[seed[0]] > through]
        scores = self._in_recall(seeds, room, points)
        floor = min(scores.values()) if len(scores) >= room else -math.inf
        self._walk(scores, floor, from_entries=not standouts)
        if through is not None:
            scores = {
                m: score for m, score in scores.items() if notable[catalog.place(m)] > through
            }
        if peers:
            scores |= self._of_peers(peers, probe)
        if by_phrases:
            # The best of all stays first.
            second = max(sorted(scores.values())[-2:][:1], default=0) + _JUST_AFTER / 2
            for found in phrases.holders(db, catalog, self.read, self.query.text):
                scores[found] = max(scores.get(found, -math.inf), second)
        best = sorted([(round(score * 1e6), memory) for memory, score in scores.items()])[::-1]
        sayers: dict[str, str] = {}
        for _, found in best[:room]:
            if (memory := self._shown(found, points)) is None:
                continue
            # A note, the entry that retold it and the belief are one answer. Two witnesses are two.
            sayer = sayers.get(gist(points[found])) if found in points else None
            if sayer and len({sayer, memory.origin} - {memory.agent}) < 2:
                continue
            if standouts:
                sayers |= dict.fromkeys(map(gist, words.statements(memory.text)), memory.origin)
            yield Hit(memory, scores[found])

    def _shown(self, found: int, points: Mapping[int, str]) -> Memory | None:
        """Return a memory as a hit shows it, or None if it is not one to show."""
        db = self._db
        if found > 0:
            memory = graph.get(db, found)
            if memory.kind == MemoryKind.ENTITY or memory.shelved or deeds.is_receipt(memory):
                return None
        else:
            memory = peer_entries.passage(db, self._catalog.agent, found)
            if peer_entries.copy_of(db, memory):
                return None
            memory = earlier.marked(db, memory)
        return earlier.as_wanted(db, memory, self.query.terms, points.get(found, ""))

    def _of_peers(self, peers: PeerMatches, probe: Probe | None) -> dict[int, float]:
        standouts, own = probe.peer_standouts if probe else {}, self._matches
        matched, coverage = peers.words(standouts), max(peers.coverage, own.coverage if own else 0)
        scale = (8 * max(1e-9, own.scores.max() if own else 0, *matched.values())) ** -0.5
        return {
            key: score_alone(
                self._catalog,
                self.query,
                peer_entries.passage(self._db, self._catalog.agent, key),
                score * scale,
                standouts.get(key),
                coverage,
            )
            for key, score in matched.items()
        }

    def predict(self, limit: int, probe: Probe | None = None) -> list[Prediction]:
        """Return what came of acts like the query, and follow causal links forward from them."""
        db = self._db
        ranked = self._rank(probe, limit)
        like = np.flatnonzero(ranked.match >= _WEAKEST_MATCH)
        ids = self._catalog.ids[ranked.places[like]].tolist()
        likeness = dict(zip(ids, ranked.match[like].tolist(), strict=True))
        frontier = [
            Prediction((memory,), (), likeness[memory.id])
            for memory in graph.several(db, ids).values()
            if not memory.shelved
        ]
        strongest = {
            path.chain[0].id: path._replace(strength=path.strength * sureness)
            for path in frontier
            if (sureness := self._sureness(path.chain[0]))
        }
        for _ in range(_LONGEST_CHAIN):
            frontier = [onward for path in frontier for onward in _effects(db, path)]
            frontier.sort(key=_strongest_first)
            del frontier[self._effort.seeds :]
            for path in frontier:
                known = strongest.setdefault(path.chain[-1].id, path)
                strongest[path.chain[-1].id] = min(known, path, key=_strongest_first)
        return sorted(strongest.values(), key=_strongest_first)[:limit]

    def _sureness(self, memory: Memory) -> float:
        """Return how surely the memory's own outcome follows the act in the query, or 0."""
        if not memory.holds_an_outcome or memory.first_source.startswith("memory:"):
            return 0  # One that was drawn from a causal link is found by that link.
        act, _, outcome = memory.text.partition(graph.LED_TO)
        if words.overlap(self.query.text, outcome) > words.overlap(self.query.text, act):
            return 0
        return 1 if memory.status == BeliefStatus.VERIFIED else _UNVERIFIED_OUTCOME

    def _rank(self, probe: Probe | None, limit: int, coverage: float = 0) -> Ranked:
        if self._matches is None:
            return Ranked(np.zeros(0, np.int64), np.zeros(0), np.zeros(0))
        seeds = max(self._effort.seeds, limit)
        return rank(self._catalog, self.query, self._matches, probe, seeds, coverage)

    def _seeds(
        self, probe: Probe | None, limit: int, coverage: float
    ) -> Iterable[tuple[int, float]]:
        """Return places and their scores, best first."""
        if self._matches is not None and probe is None and not self._effort.in_context:
            return rank_by_words(self._catalog, self._matches, max(self._effort.seeds, limit))
        ranked = self._rank(probe, limit, coverage)
        return zip(ranked.places.tolist(), ranked.scores.tolist(), strict=True)

    def _in_recall(
        self, seeds: Iterable[tuple[int, float]], count: int, points: Mapping[int, str]
    ) -> dict[int, float]:
        """Return scores by id. What was corrected or merged gives its place to its successor.

        An entry comes just after that, if it is wanted for what it said earlier.
        """
        catalog = self._catalog
        ids, hidden, successor = catalog.ids.data, catalog.hidden.data, catalog.successor.data
        scores: dict[int, float] = {}
        for place, score in seeds:
            heir = successor[place] and catalog.heir(successor[place])
            if heir and not hidden[place]:
                wanted = self._shown(ids[place], points)
                updates = earlier.updates(self._db, wanted) if wanted else []
                heir = catalog.place(updates[-1].belief.id) if updates else 0
            if heir and ids[heir] not in scores:
                scores[ids[heir]], self.in_place_of[ids[heir]] = score, ids[place]
            if not hidden[place]:
                scores.setdefault(ids[place], score - _JUST_AFTER * bool(heir))
            if len(scores) >= count:
                break
        return scores

    def _walk(self, scores: dict[int, float], floor: float, *, from_entries: bool) -> None:
        """Add linked memories to the scores, each a little under the one that led to it.

        An entry leads to every belief drawn from it, on whatever matter. That is worth the noise
        only if beliefs cannot be found by their own meaning.
        """
        frontier = list(scores)
        for _ in range(self._effort.hops):
            if not from_entries:
                frontier = list(filterfalse(self._catalog.is_lived_entry, frontier))
            raised: dict[int, float] = {}
            for start in frontier[: self._effort.frontier]:
                reach = scores[start] - _STEP_COST
                if reach > floor:
                    for end, weight in graph.neighbours(self._db, start):
                        score = reach + 2 * math.log(weight)
                        if score > max(scores.get(end, floor), raised.get(end, floor)):
                            raised[end], self.came_from[end] = score, start
            frontier = [memory for memory in raised if not self._catalog.is_hidden(memory)]
            scores.update((memory, raised[memory]) for memory in frontier)
            frontier.sort(key=lambda memory: (-scores[memory], -memory))


def beliefs_like(db: Db, catalog: Catalog, memory: Memory, limit: int) -> list[int]:
    """Return the ids of the beliefs and entities in recall that share most of a memory's words."""
    return _like(db, catalog, memory, catalog.derived, limit) if catalog.has_distilled else []


def imports_like(db: Db, catalog: Catalog, memory: Memory, limit: int) -> list[int]:
    """Return the ids of the imported records that share most of a memory's words."""
    return _like(db, catalog, memory, catalog.imported, limit) if catalog.has_imports else []


def _like(db: Db, catalog: Catalog, memory: Memory, among: Places, limit: int) -> list[int]:
    terms = list(words.terms(memory.text)[: THOROUGH.terms])
    matches = Matches(db, catalog, terms, THOROUGH.terms, THOROUGH.scored)
    ids, hidden = catalog.ids.data, catalog.hidden.data
    found = [
        (round(score * 1e6), ids[place])
        for place, score in matches.scores_by_place(among).items()
        if not hidden[place]
    ]
    return [memory for _, memory in sorted(found, reverse=True)[:limit]]


def _effects(db: Db, path: Prediction) -> list[Prediction]:
    onward = []
    condition = "tail = ? AND kind = ? ORDER BY weight DESC, head DESC LIMIT ?"
    for link in graph.links(db, condition, path.chain[-1].id, Relation.CAUSAL, graph.FAN_OUT):
        effect, strength = graph.get(db, link.head), path.strength * link.weight
        if not effect.shelved and effect not in path.chain and strength >= _WEAKEST_PREDICTION:
            onward.append(Prediction((*path.chain, effect), (*path.links, link), strength))
    return onward


def _strongest_first(path: Prediction) -> tuple[float, int, int]:
    return -round(path.strength, 6), -path.chain[-1].id, -path.chain[0].id
