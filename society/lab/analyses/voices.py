"""Individuation: whether the author of a text can be told from the text."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from statistics import fmean, median_low
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from actors.time import DAY, Instant
from habitat.memory import words
from habitat.memory.embedders import Vectors
from society.lab.analyses.scope import AnalysisScope

BIN = 6 * DAY
FEWEST_TEXTS, MOST_TEXTS = 5, 20
MOST_AGENTS = 12
JOURNALS, MESSAGES = "journals", "messages"

_TEXTS_IN_ALL = 1_200
_LONGEST_TEXT = 2_000
_SHUFFLES = 39  # So the second highest is passed by chance one time in twenty.
_UNPROMPTED = "trigger IN ('birth', 'heartbeat', 'catch-up', 'revival', 'play')"
SOURCES = {JOURNALS: ("journal", "agent", _UNPROMPTED), MESSAGES: ("messages", "origin", "TRUE")}


class Separation(NamedTuple):
    start: Instant
    end: Instant
    silhouette: float
    chance: float
    """What shuffled names stay under, 19 times in 20."""
    agents: int
    texts_each: int


def individuation(scope: AnalysisScope, source: str) -> list[Separation]:
    """Every agent in every bin gives the same number of texts, so volume cannot make a trend."""
    table = SOURCES[source][0]
    bins = _written(scope, source)
    sizes = [len(ids) for each in bins.values() for ids in each.values()]
    if not sizes:
        return []
    size = max(min(median_low(sizes), MOST_TEXTS, _TEXTS_IN_ALL // len(sizes)), FEWEST_TEXTS)
    every = math.ceil(size * len(sizes) / _TEXTS_IN_ALL)
    embed = scope.embedder.embed if scope.embedder else by_words
    text_of = f"SELECT substr(text, 1, {_LONGEST_TEXT}) FROM main.{table} WHERE id = ?"
    edges, found = scope.edges(BIN), []
    for index in list(bins)[::every]:
        random = Random(index)
        drawn = [random.sample(ids, size) for ids in bins[index].values() if len(ids) >= size]
        if len(drawn) > 1:
            texts = [scope.db.value(text_of, row) for ids in drawn for row in ids]
            scores = separation(embed(texts), np.repeat(np.arange(len(drawn)), size))
            found.append(Separation(edges[index], edges[index + 1], *scores, len(drawn), size))
    return found


def mean_silhouette(scope: AnalysisScope) -> float | None:
    """Of the journals, over the bins."""
    bins = individuation(scope, JOURNALS)
    return fmean(each.silhouette for each in bins) if bins else None


def _written(scope: AnalysisScope, source: str) -> dict[int, Mapping[str, list[int]]]:
    """By bin and agent, the ids of the texts; only where two or more agents wrote enough."""
    table, author, wanted = SOURCES[source]
    select = (
        f"SELECT {author}, id FROM main.{table} WHERE id > ? AND id <= ? AND {wanted} ORDER BY id"
    )
    roster, totals, bins = set(scope.roster), Counter[str](), []
    for span in scope.spans(table, BIN):
        written: dict[str, list[int]] = {}
        for agent, row in scope.db.execute(select, *span):
            written.setdefault(agent, []).append(row)
        bins.append({a: ids for a, ids in written.items() if len(ids) >= FEWEST_TEXTS})
        totals.update({agent: len(ids) for agent, ids in bins[-1].items() if agent in roster})
    chosen = [agent for agent, _ in totals.most_common(MOST_AGENTS)]
    kept = ({agent: each[agent] for agent in chosen if agent in each} for each in bins)
    return {index: each for index, each in enumerate(kept) if len(each) > 1}


def by_words(texts: Sequence[str]) -> Vectors:
    """Which stems each text holds. It stands in where there is no embedder."""
    columns: dict[str, int] = {}
    held = [
        [columns.setdefault(term, len(columns)) for term in words.terms(text) or ("",)]
        for text in texts
    ]
    vectors = np.zeros((len(texts), len(columns)), np.float32)
    for row, present in enumerate(held):
        vectors[row, present] = 1
    return vectors


def separation(vectors: Vectors, authors: NDArray[np.int_]) -> tuple[float, float]:
    """The silhouette by cosine distance, and the level that chance seldom passes."""
    units = vectors.astype(float)
    units /= np.maximum(np.linalg.norm(units, axis=1, keepdims=True), 1e-12)
    distances = np.round(1 - units @ units.T, 9).clip(0)
    np.fill_diagonal(distances, 0)
    random = np.random.default_rng(0)
    shuffled = sorted(_silhouette(distances, random.permutation(authors)) for _ in range(_SHUFFLES))
    return _silhouette(distances, authors), shuffled[-2]


def _silhouette(distances: NDArray[np.float64], authors: NDArray[np.int_]) -> float:
    is_own = authors[:, None] == np.arange(authors.max() + 1)
    means = distances @ is_own / (is_own.sum(0) - is_own)
    within, nearest = means[is_own], np.where(is_own, np.inf, means).min(1)
    return float(np.mean((nearest - within) / np.maximum(np.maximum(within, nearest), 1e-12)))
