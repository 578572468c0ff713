"""Choosing, with no model, the sentences in which a speaker says who they are.

Nothing is reworded. A sentence scores for its cues, and for being about what the speaker keeps
coming back to.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from habitat.memory import words
from habitat.records.documents import IDENTITY, SOUL
from habitat.text import estimate_tokens

TOKENS = {SOUL: 900, IDENTITY: 600}
_SHORTEST, _LONGEST = 6, 110  # In tokens.
_FEWEST_CUED = 3
_MOST_OVERLAP = 0.6

_SENTENCE = re.compile(r"\S.*?(?:[.!?…]+[\"'”’)]*(?=\s|$)|[。！？।؟]+|$)", re.MULTILINE)
_ABBREVIATION = re.compile(r"(?:\b(?:Mrs?|Ms|Dr|Prof|St|vs|e\.g|i\.e)|(?<![\w'’])[A-HJ-Z])\.$")
_I = r"\bi(?: really| still| just| also| do| don't| can't| cannot|'ve| have| had|'d| would)* "
_CUES: Mapping[str, re.Pattern[str]] = {
    SOUL: re.compile(
        rf"{_I}(?:believe|value|care|love|hate|hope|fear|worry|want|wish|trust|admire|regret"
        r"|refuse|prefer|enjoy|like|stand|always|never|usually|try|tend|learn(?:ed|t)|rather)\b"
        r"|\bi(?:'m| am) (?:\w+ )?(?:proud|afraid|scared|happiest|grateful|angry|ashamed)\b"
        r"|\b(?:matters?|important|means?)(?: \w+){0,2} to me\b|\bmakes me\b"
        r"|\b(?:frighten|scare|bore|move|anger|annoy|delight|fascinate|drive)(?:e?d|s) me\b"
        r"|\bmy (?:\w+ )?(?:rule|faith|dream|goal|fear|belief|principle|philosophy|hope)s?\b"
    ),
    IDENTITY: re.compile(
        rf"{_I}(?:was born|grew up|lived?|work(?:ed)?|studied|trained|moved|married|became|been"
        r"|run|teach|taught|left|spent|retired|speak|come from|started)\b"
        r"|\bi(?:'m| am| was) (?:not )?(?:an?|from|the|married|religious|\d+|\w+ty(?:-\w+)?)\b"
        r"|\bmy (?:\w+ )?(?:name|mother|father|mum|mom|dad|parents|wife|husband|partner|son"
        r"|daughter|children|kids|sister|brother|family|job|home)s?\b"
    ),
}
# Out of its place such a sentence would mean nothing, or would put another's words in their mouth.
_LEANS_ON_OTHERS = re.compile(
    r"^(?:(?:and|but|so|oh|well|yes|yeah|no),? )*(?:that|this|those|these|he|she|they|which)\b"
    r"|\b(?:said|says|told|tells|asked|used to say)\b|[\"“”]|\b(?:it|that|them)\W*$"
)


class Portrait(NamedTuple):
    texts: dict[str, str]
    """By path. A file for which nothing was found is left out."""
    by_cues: bool
    """False if it found too few, as in any language but English, and went by topic alone."""


class _Sentence(NamedTuple):
    text: str
    terms: frozenset[str]


def draw(turns: Iterable[str]) -> Portrait:
    said = dict.fromkeys(text for turn in turns for text in _sentences(turn))
    sentences = [
        _Sentence(text, frozenset(words.terms(text)))
        for text in said
        if _SHORTEST <= estimate_tokens(text) <= _LONGEST and text[-1] not in "?？؟"
    ]
    uses = Counter(term for sentence in sentences for term in sentence.terms)

    def weight(sentence: _Sentence) -> float:
        # A word that is in most sentences is grammar, in whatever language.
        telling = (uses[term] for term in sentence.terms if uses[term] <= max(len(said) / 4, 2))
        return math.fsum(map(math.log1p, telling)) / math.sqrt(len(sentence.terms) + 1)

    ranked = sorted(sentences, key=weight, reverse=True)
    cued: dict[str, list[tuple[int, _Sentence]]] = {path: [] for path in _CUES}
    for sentence in ranked:
        plain = sentence.text.lower().replace("’", "'")
        hits = {path: len(cue.findall(plain)) for path, cue in _CUES.items()}
        if hits[path := max(hits, key=hits.__getitem__)] and not _LEANS_ON_OTHERS.search(plain):
            cued[path].append((hits[path], sentence))
    by_cues = sum(map(len, cued.values())) >= _FEWEST_CUED
    best = {SOUL: ranked}
    if by_cues:
        best = {
            p: [s for _, s in sorted(found, key=lambda hit: -hit[0])] for p, found in cued.items()
        }
    texts = {path: _fill(found, TOKENS[path]) for path, found in best.items()}
    return Portrait({path: text for path, text in texts.items() if text}, by_cues)


def _sentences(turn: str) -> Iterator[str]:
    start = ""
    for part in _SENTENCE.findall(turn):
        sentence = " ".join(f"{start} {part}".split())
        start = sentence if _ABBREVIATION.search(sentence) else ""
        if not start:
            yield sentence
    if start:
        yield start


def _fill(best_first: Iterable[_Sentence], tokens: int) -> str:
    """Fill a file with sentences, best first, since a short prompt shows only its start."""
    kept: list[_Sentence] = []
    for sentence in best_first:
        size = estimate_tokens(sentence.text) + 1
        if size <= tokens and not any(_repeats(sentence, earlier) for earlier in kept):
            kept.append(sentence)
            tokens -= size
    return "".join(f"{sentence.text}\n" for sentence in kept)


def _repeats(sentence: _Sentence, earlier: _Sentence) -> bool:
    return len(sentence.terms & earlier.terms) > _MOST_OVERLAP * len(sentence.terms)
