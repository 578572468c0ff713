"""The few passages of peers' journals that the keeper is given with an agent's own entries.

However many peers it reads, the keeper gets only the news: sentences with rare words that the
agent has not retold. Those that speak of something it remembers come first, as they may correct it.
"""

from collections import Counter
from functools import lru_cache
from itertools import chain

from actors.time import Instant
from habitat.memory import graph, peer_entries
from habitat.memory.catalog import Catalog
from habitat.memory.duplicates import DuplicateFilter
from habitat.memory.graph import Memory
from habitat.memory.peer_entries import Authors
from habitat.records import journal
from habitat.store.db import Db

RARE, RARE_WORDS = 0.005, 2
"""A statement is news if it has so many words that only this share of older memories hold."""
_MOST = 6
_WAKES, _ENTRIES = 48, 64
"""The newest that are looked at."""


def during(
    db: Db, agent: str, authors: Authors, after: Instant, until: Instant, known: DuplicateFilter
) -> list[Memory]:
    """Return the news that the agent's wakes between two times were shown.

    What repeats a stranger is left out, or it would bring distrust on all that the keeper writes.
    """
    if authors == ():
        return []
    own = (entry for entry in journal.tail(db, agent, _WAKES) if after < entry.time <= until)
    cited = list(dict.fromkeys(peer_entries.read_in(own, authors)))[-_ENTRIES:]
    entries = filter(None, (journal.find(db, *each) for each in cited))
    terms = {entry: _terms_of(entry) for entry in entries}
    catalog = Catalog.of(db, agent)
    rare = max(RARE * catalog.size, RARE_WORDS)
    said = Counter(chain.from_iterable(terms.values()))
    held = {term: catalog.count_holding(db, term) for term, n in said.items() if n <= rare + 1}
    seldom = {term for term, count in held.items() if count <= rare}
    familiar = set(filter(held.__getitem__, seldom))
    ranked = [
        (-min(len(rarities & familiar), RARE_WORDS), -len(rarities), sentence)
        for entry in terms
        if len(seldom & terms[entry]) >= RARE_WORDS
        for sentence in peer_entries.sentences_of(entry)
        if len(rarities := seldom.intersection(sentence.terms)) >= RARE_WORDS
    ]
    found: dict[int, Memory] = {}
    for *_, (key, text, _, _) in sorted(ranked)[: 4 * _MOST]:
        if len(found) < _MOST and key not in found and known.runs([text]):
            passage = peer_entries.passage(db, agent, key)
            if not graph.is_outside(passage.origin) and not peer_entries.copy_of(db, passage):
                found[key] = passage
    return list(found.values())


@lru_cache(maxsize=1_024)  # Each entry has many readers.
def _terms_of(entry: journal.Entry) -> frozenset[str]:
    return frozenset[str]().union(*(each.terms for each in peer_entries.sentences_of(entry)))
