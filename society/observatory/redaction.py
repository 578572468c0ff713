"""Withholds an agent's public writing from guests, where it repeats something private."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

from habitat.approvals import petitions
from habitat.memory import words
from habitat.records import documents
from habitat.records.life import ROSTER
from habitat.store.db import Db

WITHHELD = "(Withheld: it may repeat something private.)"

_EARLY_ENTRIES = 2_000
"""From these it is learnt which words were in everyday use."""

_Rows = tuple[tuple[int, str], ...]


def redactor_of(db: Db) -> Callable[[str | None], str | None]:
    """Return a function that replaces a text with WITHHELD if it may repeat a private one.

    The signs are two words in a row from a private text, or one word that it introduced.
    """
    names = ROSTER.get(db)
    private = db.rows("SELECT txn, text FROM messages WHERE channel IS NULL OR party NOT NULL")
    notes = "SELECT txn, text FROM documents WHERE agent = ? AND path = ? AND text != ''"
    private += [row for name in names for row in db.rows(notes, name, documents.WORKING_MEMORY)]
    private += petitions.operators_notes(db)
    if not private:
        return lambda text: text
    early = db.rows("SELECT txn, text FROM journal ORDER BY id LIMIT ?", _EARLY_ENTRIES)
    telling, pairs = _signs(tuple(private), tuple(early), names)

    def redact(text: str | None) -> str | None:
        for said in map(words.meaningful, {text or "", words.as_seen(text or "")}):
            if not (telling.isdisjoint(said) and pairs.isdisjoint(pairwise(said))):
                return WITHHELD
        return text

    return redact


@lru_cache(maxsize=2)
def _signs(
    private: _Rows, early: _Rows, names: tuple[str, ...]
) -> tuple[set[str], set[tuple[str, str]]]:
    first_used = {word: txn for txn, text in reversed(early) for word in words.meaningful(text)}
    first_used |= dict.fromkeys(words.meaningful(" ".join(names)), 0)
    telling: set[str] = set()
    pairs: set[tuple[str, str]] = set()
    for txn, text in private:
        said = words.meaningful(words.as_seen(text))
        telling.update(word for word in said if len(word) > 1 and first_used.get(word, txn) >= txn)
        pairs.update(pairwise(said))
    return telling, pairs
