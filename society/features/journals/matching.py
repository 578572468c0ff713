"""Scoring journal entries by the words that they share with a query. Rare words count for more."""

import math
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from habitat.memory import words
from habitat.records.journal import Entry
from habitat.store.db import Cache, Db

_MOST_CACHED = 20_000
_LENGTH_WEIGHT = 0.4

_TERMS = Cache[dict[int, tuple[str, ...]]](lambda _: {})
"""By position. No index is stored, so a fork that forgets leaves no word behind in one."""


def scores(db: Db, entries: Sequence[Entry], wanted: Mapping[str, float]) -> list[float]:
    """Return each entry's score, given the weight of each wanted term. 0 is no match."""
    held = _terms(db, entries)
    shared = list(map(frozenset(wanted).intersection, held))
    worth = {
        term: wanted[term] * math.log((len(entries) + 1) / (count + 0.5))
        for term, count in Counter(chain.from_iterable(shared)).items()
    }
    usual = max(sum(map(len, held)), 1) / max(len(held), 1)
    # An exact sum does not depend on a set's order, so a run repeats.
    sums = {found: math.fsum(map(worth.__getitem__, found)) for found in set(shared)}
    return [
        sums[found] / (1 + _LENGTH_WEIGHT * (len(terms) / usual - 1))
        for found, terms in zip(shared, held, strict=True)
    ]


def _terms(db: Db, entries: Sequence[Entry]) -> list[tuple[str, ...]]:
    known = _TERMS.of(db)
    if len(known) > _MOST_CACHED:
        known.clear()
    for entry in entries:
        if entry.position not in known:
            known[entry.position] = tuple(map(sys.intern, words.terms(entry.text)))
    return [known[entry.position] for entry in entries]
