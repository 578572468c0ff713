"""What becomes of the raw entries that said an overturned belief.

An entry says several things, and no count of words can tell which of them fell. So it stays in
recall, whole and marked as earlier, and is never shown without what has replaced the belief.
"""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from habitat.late import np
from habitat.memory import graph, traits, words
from habitat.memory.catalog import Catalog
from habitat.memory.duplicates import in_order
from habitat.memory.graph import BeliefStatus, Memory, Provenance, Shelved
from habitat.store.db import Db, Txn

_FEWEST_TERMS = 2
_NEWEST_COMPARED = 100
_UPDATES_SHOWN = 3


class Update(NamedTuple):
    """A belief that is held in place of something that an entry said."""

    belief: Memory
    is_correction: bool
    """Whether what it replaced was never true."""


def restating(db: Db, old: Memory, new: Memory, before: int) -> list[Memory]:
    """Return earlier entries that repeat the old belief, which cites only its evidence."""
    terms = words.terms(old.text)
    if len(terms) < _FEWEST_TERMS:
        return []
    catalog = Catalog.of(db, old.agent)
    places = reduce(np.intersect1d, map(np.asarray, catalog.holding(db, terms)))
    raw = (catalog.hidden[places] == 0) & (catalog.derived[places] == 0)
    ids = catalog.ids[places[raw]]
    return [
        entry
        for entry in graph.several(db, ids[ids < before][-_NEWEST_COMPARED:].tolist()).values()
        if any(_says(s, old.text) and not _says(s, new.text) for s in words.sentences(entry.text))
    ]


def mark(txn: Txn, entries: Iterable[Memory], old: Memory, cause: Provenance) -> None:
    """Mark the entries that said a fallen belief. One that is only the mistake leaves recall."""
    for entry in entries:
        is_spent = old.status == BeliefStatus.MISTAKEN and _says_only(entry, old.text)
        marked = entry._replace(
            shelved=Shelved.OVERTURNED if is_spent else None, successor=old.successor
        )
        graph.restate(txn, marked, f"it said {old.name}", cause)


def updates(db: Db, entry: Memory) -> list[Update]:
    """Return the beliefs in recall that have replaced what an entry said, the newest last."""
    if not entry.is_earlier:
        return []
    found: dict[int, Update] = {}
    for successor in filter(None, (each.successor for each in graph.standings(db, entry.id))):
        if held := heir(db, graph.get(db, successor)):
            fallen = (each.status for each in graph.predecessors(db, successor))
            found[held.id] = Update(held, BeliefStatus.MISTAKEN in fallen)
    return list(found.values())[-_UPDATES_SHOWN:]


def heir(db: Db, belief: Memory) -> Memory | None:
    """Return the belief if it is in recall, or else the first of its successors that is."""
    passed = set()
    while belief.shelved and belief.successor and belief.id not in passed:
        passed.add(belief.id)
        belief = graph.get(db, belief.successor)
    return None if belief.shelved else belief


def _says(sentence: str, claim: str) -> bool:
    same_sense = traits.denies(sentence) == traits.denies(claim)
    return same_sense and in_order(words.terms(claim), words.terms(sentence))


def _says_only(entry: Memory, claim: str) -> bool:
    return not entry.is_an_act and _says(entry.text, claim) and _says(claim, entry.text)
