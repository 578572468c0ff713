"""Takes an overturned claim out of the raw entries, or they would teach it again.

An entry holds several sentences. Those about something else stay in recall, as a new entry.
"""

from collections.abc import Sequence
from functools import reduce

from habitat.late import np
from habitat.memory import graph, traits, words
from habitat.memory.catalog import Catalog
from habitat.memory.duplicates import in_order
from habitat.memory.graph import Memory, MemoryKind, Provenance, Relation, Shelved
from habitat.store.db import Db, Txn

_FEWEST_TERMS = 2
_NEWEST_COMPARED = 100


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


def withdraw(
    txn: Txn, entries: Sequence[Memory], old: Memory, new: Memory, cause: Provenance
) -> None:
    for entry in entries:
        hidden = entry._replace(shelved=Shelved.OVERTURNED, successor=new.id)
        graph.restate(txn, hidden, f"it said {old.name}", cause)
        keep_the_rest(txn, entry, old.text, cause)


def keep_the_rest(txn: Txn, entry: Memory, subject: str, cause: Provenance) -> None:
    """Keep the sentences of a retracted entry that are not about the subject, as a new entry.

    If no sentence shares a word with the subject, there is no telling which one was wrong.
    """
    sentences = words.sentences(entry.text)
    rest = [sentence for sentence in sentences if not words.overlap(subject, sentence)]
    digest = graph.digest_of("rest", entry.id)
    if entry.is_an_act or len(rest) in (0, len(sentences)) or graph.find(txn, entry.agent, digest):
        return
    text = " ".join(rest)
    kept = graph.add(
        txn,
        entry.agent,
        MemoryKind.ENTRY,
        text,
        digest,
        Provenance(entry.origin, entry.sources),
        speaker=entry.speaker,
        happened=entry.happened,
        evidence=entry.evidence,
        file=entry.file,
    )
    # A standing also tells the keeper that this is not news.
    graph.restate(txn, graph.get(txn, kept), f"the rest of {entry.name}", cause)
    for link in graph.links(txn, "tail = ? AND kind = ? ORDER BY id", entry.id, Relation.GROUNDING):
        if words.overlap(graph.get(txn, link.head).text, text):
            graph.link(txn, entry.agent, kept, link.head, link.kind, link.weight, link.cause)
            txn.end("links", link.id)


def _says(sentence: str, claim: str) -> bool:
    same_sense = traits.denies(sentence) == traits.denies(claim)
    return same_sense and in_order(words.terms(claim), words.terms(sentence))
