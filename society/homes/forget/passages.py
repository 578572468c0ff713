"""A text as passages, which are sentences or lines, and the same text without some of them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache

from habitat.memory import words

Key = tuple[str, ...]
"""A passage's words, so that quotes, markup and letter case make no difference."""

# In a prompt, someone's words are quoted as JSON, where a line break is a backslash and an n.
_BETWEEN = re.compile(r"""((?<=[.!?।؟…])["”’')\]\\]*\s+|(?<=[。！？])|(?:\\+n)+)""")
_ESCAPE = re.compile(r"\\+u([0-9a-fA-F]{4})")
_TELLING = 4
"""So many words in a row are the same passage. Fewer might be chance."""
_CLIPPED = "…"


def split(text: str) -> list[str]:
    pieces = (piece.strip() for line in text.splitlines() for piece in _BETWEEN.split(line)[::2])
    return [piece for piece in pieces if key_of(piece)]


@lru_cache(maxsize=200_000)
def key_of(passage: str) -> Key:
    return tuple(words.split(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), passage)))


def is_telling(passage: str) -> bool:
    return len(key_of(passage)) >= _TELLING


def without(text: str, is_unwanted: Callable[[str], bool]) -> str:
    """A line that loses nothing stays as it was, and one that loses all its words goes."""
    lines = []
    for whole in text.splitlines(keepends=True):
        line = whole.splitlines()[0]
        pieces = [*_BETWEEN.split(line), ""]
        pairs = list(zip(pieces[::2], pieces[1::2], strict=True))
        kept = [piece + gap for piece, gap in pairs if not is_unwanted(piece.strip())]
        if len(kept) == len(pairs):
            lines.append(whole)
        elif key_of(rest := "".join(kept).rstrip()):
            lines.append(rest + whole[len(line) :])
    return "".join(lines)


class Passages:
    """Recognises some passages: alone, inside a longer one, or with their ends cut off."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._keys: set[Key] = set()
        self._by_start: dict[Key, list[Key]] = defaultdict(list)
        for text in texts:
            self.add(text)

    def add(self, passage: str) -> None:
        if (key := key_of(passage)) and key not in self._keys:
            self._keys.add(key)
            if len(key) >= _TELLING:
                self._by_start[key[:_TELLING]].append(key)

    def __contains__(self, passage: str) -> bool:
        key = key_of(passage)
        if key in self._keys:
            return True
        is_clipped = passage.rstrip('"\\').endswith(_CLIPPED)
        for start in range(len(key) - _TELLING + 1):
            for known in self._by_start.get(key[start : start + _TELLING], ()):
                found = key[start : start + len(known)]
                if found == known or (is_clipped and found[:-1] == known[: len(found) - 1]):
                    return True
        return False


class TopicMatcher:
    """Recognises a passage that has all the words of any one of some phrases, in any form."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = [
            [(word, words.terms(word)[0]) for word in words.meaningful(phrase) or key_of(phrase)]
            for phrase in phrases
        ]

    def __contains__(self, passage: str) -> bool:
        key = key_of(passage)
        stems = words.terms(" ".join(key))
        return any(
            all(
                stem in stems or _begins_one(word, key) or _begins_one(stem, key)
                for word, stem in phrase
            )
            for phrase in self._phrases
        )


def _begins_one(word: str, key: Key) -> bool:
    """A staircase is a mention of a stair. A short word begins too many others."""
    return word in key or (len(word) > _TELLING and any(each.startswith(word) for each in key))
