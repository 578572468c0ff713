"""Which memories hold which of a query's terms."""

import math

import numpy as np
from numpy.typing import NDArray

from habitat.memory.catalog import Catalog, Places, Scores
from habitat.store import Db


class Matches:
    """Of the `most` rarest terms. About `budget` memories are scored, the rarest terms' first."""

    def __init__(self, db: Db, catalog: Catalog, terms: list[str], most: int, budget: int) -> None:
        self._catalog = catalog
        lists = sorted(filter(len, (catalog.holding(db, term) for term in terms)), key=len)
        self.unknown = len(terms) - len(lists)
        del lists[most:]
        # In a memory of a few entries no word is common yet, whatever share of them holds it.
        self.rarity = np.array([math.log((catalog.size + 20) / (len(p) + 0.5)) for p in lists])
        self._bits = 1 << np.arange(len(lists))
        chosen = [np.zeros(1, np.int64)]
        for holding in lists:
            chosen.append(holding[-max(budget * 2 // 3, 4) :])
            budget -= len(chosen[-1])
        self.places = distinct(np.concatenate(chosen))
        self._lists = lists
        held = self._held(self.places)
        self._masks = held @ self._bits
        self.scores: Scores = held @ self.rarity * self._brevity(self.places)
        """BM25, at each of `places`."""

    def by_term(self, places: Places) -> Scores:
        """Each term's part of the score at each of these places, along a new last axis."""
        wanted = distinct(places.ravel())
        parts: Scores = self._held(wanted) * self.rarity * self._brevity(wanted)[:, None]
        return parts[np.searchsorted(wanted, places)]

    def by_conversation(self, places: Places) -> tuple[Scores, Scores]:
        """For the conversation of each place: its score as one text, and its best turn's."""
        catalog = self._catalog
        wanted = distinct(catalog.conversation[places])
        back = wanted.searchsorted(catalog.conversation[places])
        theirs = catalog.conversation[self.places]
        index = wanted.searchsorted(theirs, "right") - 1
        inside = wanted[index] == theirs
        masks, best = np.zeros(len(wanted), np.int64), np.zeros(len(wanted))
        np.bitwise_or.at(masks, index[inside], self._masks[inside])
        np.maximum.at(best, index[inside], self.scores[inside])
        # A term is in more conversations than turns, by about their mean length.
        share = np.exp(-self.rarity) * catalog.size / catalog.conversations
        rarity = -np.log(1 - np.exp(-0.6 * share))
        whole: Scores = (masks[:, None] & self._bits != 0) @ rarity
        return whole[back], best[back]

    def _held(self, places: Places) -> NDArray[np.bool]:
        found = np.empty((len(self._lists), len(places)), np.int64)
        for row, holding in zip(found, self._lists, strict=True):
            holding.take(holding.searchsorted(places), mode="clip", out=row)
        held: NDArray[np.bool] = (found == places).T
        return held

    def _brevity(self, places: Places) -> Scores:
        catalog = self._catalog
        mean = max(catalog.total_terms / catalog.size, 1)
        brevity: Scores = 1 / (0.7 + 0.3 / mean * catalog.terms[places])
        return brevity


def distinct(places: Places) -> Places:
    """As np.unique, which takes several times as long on arrays of this size."""
    ordered = np.sort(places)
    first = np.ones(len(ordered), bool)
    first[1:] = ordered[1:] != ordered[:-1]
    return ordered[first]
