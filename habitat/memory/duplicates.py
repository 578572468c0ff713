"""Tells what is new from what only repeats the persona, a memory, or that nothing happened."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import compress, filterfalse, pairwise

from habitat.memory import graph, traits, words
from habitat.memory.catalog import Catalog, among
from habitat.memory.graph import Memory, Shelved
from habitat.records import documents
from habitat.store.db import Db
from habitat.store.state import EVERYONE

# What an agent says around a memory, and on a wake when nothing happens.
_SMALL_TALK = """
remember recall memory know note noted notice still already earlier once more remind yes ok
okay well nothing anything new quiet calm idle tick heartbeat wake awake sleep rest wait back now
happen change need worth report much thing go today time later next continue usual same spine self
"""
_NEWEST_COMPARED = 200
_READ_IN_FULL = 4
_PAIRS_KEPT = 0.7
_TERMS_ACROSS_SENTENCES = 5
_TERMS_OF_A_STATEMENT = 3
_OF_A_RECITAL = 0.6
_FIGURE = re.compile(r"\d+(?:[.:]\d+)+")

_Statements = tuple[frozenset[str], list[tuple[frozenset[str], bool, int]]]


class DuplicateFilter:
    def __init__(self, db: Db, agent: str, briefing: Iterable[str] = ()) -> None:
        """`briefing` is what else stands in each of its prompts, beside the files of its self."""
        self._db, self._agent = db, agent
        self._name = frozenset(words.terms(agent))
        doctrine = documents.read(db, EVERYONE, documents.DOCTRINE)
        self._persona = list(
            map(_statements, filter(None, (*_self(db, agent), doctrine, *briefing)))
        )

    def runs(self, sentences: Iterable[str], *, witnessed: bool = False) -> list[list[str]]:
        """Return the stretches of an entry that say something new, each whole.

        A sentence that looks familiar may be the answer to the one before, so it stays with its
        neighbours. A stretch ends only at a recital of the persona, or of what has left recall.
        What was overturned may be true again, but only a witness can say so.
        """
        runs: list[list[str]] = [[]]
        has_news = [False]
        catalog = Catalog.of(self._db, self._agent)
        void = catalog.void_terms(self._db)
        for sentence in sentences:
            is_empty = self.is_empty_or_persona(sentence)
            # Once a stretch has news, all that matters is whether a sentence ends it.
            matters = not is_empty and (not has_news[-1] or void.issuperset(_substance(sentence)))
            said_by = self._said_by(catalog, sentence, witnessed) if matters else None
            if (said_by and _is_void(said_by)) or (is_empty and _stands_alone(sentence)):
                runs.append([])
                has_news.append(False)
            else:
                runs[-1].append(sentence)
                has_news[-1] |= not (is_empty or said_by)
        return list(compress(runs, has_news))

    def is_empty_or_persona(self, sentence: str) -> bool:
        substance = _substance(sentence)
        if not (said := set(filterfalse(str.isdecimal, substance)) - self._name):
            # Among small talk a short number is a tick's count. On its own it is an answer.
            is_bare = bool(substance) and all(map(str.isdecimal, words.meaningful(sentence)))
            return not (is_bare or any(len(term) > 3 for term in substance if term.isdecimal()))
        for all_terms, statements in self._persona:
            for terms, denied, least in statements if said <= all_terms else ():
                if said <= terms and len(said) >= least and traits.denies(sentence) == denied:
                    return True
        return False

    def _said_by(self, catalog: Catalog, sentence: str, witnessed: bool) -> Memory | None:
        """Return a memory with the same words in the same order, and the same sense."""
        rarest, *others = catalog.holding(self._db, _substance(sentence))
        if not rarest:
            return None
        places = set(rarest[-_NEWEST_COMPARED:])
        for holding in others:
            if not (places := set(among(places, holding))):
                return None
        # The journal's last entries stay in the prompt, and so does what has left recall.
        ids, hidden, unread = catalog.ids.data, catalog.hidden.data, [_READ_IN_FULL] * 2
        found = None
        for place in sorted(places, reverse=True):
            unread[hidden[place]] -= 1
            if unread[hidden[place]] >= 0:
                memory = graph.get(self._db, ids[place])
                is_outdated = memory.shelved == Shelved.OVERTURNED or memory.is_earlier
                says = _recites if _is_void(memory) else _says
                if not (witnessed and is_outdated) and says(memory.text, sentence):
                    if says is _recites:
                        return memory
                    found = found or memory
        return found


def _is_void(memory: Memory) -> bool:
    return graph.is_void(memory.status, memory.shelved)


def _stands_alone(sentence: str) -> bool:
    return sum(not term.isdecimal() for term in _substance(sentence)) >= _TERMS_OF_A_STATEMENT


def _recites(text: str, sentence: str) -> bool:
    """Return whether a sentence is mostly a text over again. One that takes it further is not."""
    least = len(_substance(sentence)) / _OF_A_RECITAL
    parts = (part for part in (text, *words.sentences(text)) if len(_substance(part)) <= least)
    return any(_says(part, sentence) for part in parts)


def _says(text: str, sentence: str) -> bool:
    if sentence == text or sentence in (parts := words.sentences(text)):
        return True
    if not all(figure in text for figure in _FIGURE.findall(sentence)):
        return False  # To keywords, 4.4 is the same as 4.
    said, denies = _substance(sentence), traits.denies(sentence)
    return any(
        in_order(said, words.terms(part)) and traits.denies(part) == denies
        for part in (text, *parts)
        # A long text holds any few words by chance.
        if len(said) >= _TERMS_ACROSS_SENTENCES or 2 * len(said) >= len(_substance(part))
    )


@lru_cache(maxsize=1_024)
def _substance(sentence: str) -> tuple[str, ...]:
    if not words.meaningful(sentence):
        return ()
    return tuple(filterfalse(_small_talk().__contains__, words.terms(sentence)))


def in_order(some: Sequence[str], whole: Sequence[str]) -> bool:
    """Return whether the terms come in much the same order as in the whole.

    Clauses may change places, but not who did what to whom.
    """
    rest = iter(whole)
    if all(term in rest for term in some):
        return True
    kept = [term for term in whole if term in some]
    pairs = set(pairwise(some)).intersection(pairwise(kept))
    return len(kept) == len(some) and len(pairs) >= _PAIRS_KEPT * len(some)


def _self(db: Db, agent: str) -> list[str | None]:
    return [documents.read(db, agent, path) for path in (*documents.SELF, documents.WORKING_MEMORY)]


@lru_cache(maxsize=4_096)
def _statements(text: str) -> _Statements:
    """Return the text's terms, and for each sentence and paragraph: its terms, whether it denies,
    and how many shared terms make a duplicate.
    """
    parts = [(each, 1) for each in words.sentences(text)]
    parts += [(line, _TERMS_ACROSS_SENTENCES) for line in text.split("\n")]
    each = [(frozenset(words.terms(part)), traits.denies(part), least) for part, least in parts]
    return frozenset[str]().union(*(terms for terms, _, _ in each)), each


@cache
def _small_talk() -> frozenset[str]:
    return frozenset(words.terms(_SMALL_TALK))
