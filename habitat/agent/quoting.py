"""Whether a text repeats someone else's, in any letter case, spacing or punctuation."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

RUN = 24
"""Letters and digits in a row: about five words. A shorter text or sentence counts if whole."""
_SHORTEST = 12
_SHORTEST_SENTENCE = 16
_STRIDE = 4
_SENTENCE_END = re.compile(r"[.!?。！？\n]")
_NOT_A_LETTER = re.compile(r"[\W_]+")


def quoted_in(text: str, heard: Iterable[tuple[str, str]]) -> str:
    """Of (origin, words), the origin of the first that the text repeats; or ""."""
    mine = _letters(text)
    runs = {mine[start : start + RUN] for start in range(len(mine) - RUN + 1)}
    for origin, words in heard:
        theirs = _letters(words)
        starts = range(0, len(theirs) - RUN + 1, _STRIDE)
        is_whole = is_distinctive(words) and theirs in mine
        has_a_run = any(theirs[start : start + RUN] in runs for start in starts)
        if is_whole or has_a_run or any(each in mine for each in _short_sentences(words)):
            return origin
    return ""


def is_distinctive(words: str) -> bool:
    """Whether it is too long to turn up in another's text by chance."""
    return len(_letters(words)) >= _SHORTEST


@lru_cache(maxsize=64)
def _short_sentences(text: str) -> frozenset[str]:
    """Those that a search for runs could miss."""
    sentences = map(_letters.__wrapped__, _SENTENCE_END.split(text))
    return frozenset(s for s in sentences if _SHORTEST_SENTENCE <= len(s) < RUN + _STRIDE)


@lru_cache(maxsize=64)
def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", text).casefold())
