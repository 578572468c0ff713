"""Whether some texts support a line, judged by their words alone, in any script.

It finds a line that is about something else, has a name or a number from nowhere, or copies a
clause but for its "not". It cannot tell who did what to whom, and reads no translation.
"""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from functools import cache, lru_cache

from dreams.night import numbers
from habitat.memory import words
from habitat.text import estimate_tokens

_ENOUGH, _ENOUGH_OF_LONG_TEXTS = 0.3, 0.5
"""The share of a line's words that its texts must hold. Honest paraphrase brings many new ones,
and long texts hold more by chance."""
_LONG_TOKENS = 600
NEARLY_ALL = 0.8
_STEM = 5
"""Longer words that start alike for so many letters are taken for forms of one word."""

_HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_SYLLABLES = "\u30a1-\u30fc\uac00-\ud7af"  # Katakana and Hangul
_LETTERS = "\u0e00-\u0eff\u0f40-\u0fbc\u1000-\u109f\u1780-\u17d3"  # Thai, Lao, Tibetan, and others
_HIRAGANA = "\u3041-\u309f"
_UNSPACED = re.compile(f"([{_HAN}])|([{_SYLLABLES}]+)|([{_LETTERS}]+)|[{_HIRAGANA}]+")
_ABJAD = re.compile("[\u05d0-\u06ff]")
_WEAK_LETTERS = str.maketrans("", "", "اويىءةאוי")
_CAPITALISED = re.compile(r"(?<=[^\W\d_] |[^\W\d_],) ?([^\W\d_]{2,})")
_GERMAN = re.compile(r"\b(?:[Ii]ch|und|[Dd]er|[Dd]as|nicht|eine[nmr]?)\b")
"""It gives every noun a capital."""

# Words of grammar, and those with which any summary frames what it tells.
_FRAMING = """
after before until once since despite though although then still often always keep keeps kept
today yesterday day days week time times up down out over off more much many something thing things
think thought write wrote notice noticed learn learned learnt find found feel felt want wanted
der die das den dem ein eine und ich habe bin mit ist nicht von für auf
les des une est dans pour avec suis que los las del por con una para
это что как она они был была меня для при его из-за пока
الى على عن في من مع حتى لكن كان ان لم את של עם על
और में की के का ने से पर है मैं मैंने
的 了 我 们 是 在 和 也 还 就 都 把 一 个 有 这 那 它 他 她 到 私
"""
_UNSPACED_FRAMING = re.compile("ฉัน|และ|ที่|ได้|เพราะ|จึง|แล้ว|กับ")
_CLAUSE_END = re.compile(
    r"[.,;:!?।؟،。，；！？、—\n]|\b(?:and|but|so|because|though|although|while|when|until|that)\b"
)
_NOT = re.compile(
    r"\b(?:not|no|never|cannot|nicht|nie|kein\w*|pas|jamais|nunca|não|non|не|нет|لم|لا|لن|לא|안|못)\b"
    r"|n['’]t\b|नहीं|ไม่|않|[不没沒未]|ない|なかっ|ません"
)
_MAY_MEAN_NOT = re.compile(
    r"\b(?:without|fail\w*|forg[eo]t\w*|refus\w*|unable|nothing|nobody|none|neither|nor|yet|still"
    r"|if|whether|only|stopped|instead|rather)\b"
)


def is_supported(
    line: str, texts: Sequence[str], names: Container[str] = (), *, is_general: bool = False
) -> bool:
    """Return whether the texts hold enough of the line's words, and all its names and numbers.

    `names` are known to be names, even where a capital does not show it. A line that
    `is_general` tells what several texts have in common, and so has more words of its own.
    """
    length = min(sum(map(estimate_tokens, texts)) / _LONG_TOKENS, 1)
    enough = _ENOUGH + (_ENOUGH_OF_LONG_TEXTS - _ENOUGH) * length
    return (
        share(line, texts) >= (_ENOUGH if is_general else enough)
        and all(share(name, texts) for name in _names_in(line, names))
        and numbers.are_founded(line, " ".join(texts))
        and not _is_reversed(line, texts)
    )


def share(line: str, texts: Sequence[str]) -> float:
    """Return how much of what the line says is in the texts, from 0 to 1."""
    held = [_held_by(text) for text in texts]
    found = [any(not each.isdisjoint(forms) for each in held) for forms in _units(line)]
    return sum(found) / len(found) if found else 0.0


def _names_in(line: str, known: Container[str]) -> Iterator[str]:
    names = [word for word in re.findall(r"[\w-]+", line) if word in known]
    if not _GERMAN.search(line):
        names += [word for word in _CAPITALISED.findall(line) if word.istitle()]
    return filter(_units, names)


def _is_reversed(line: str, texts: Sequence[str]) -> bool:
    """Return whether a clause is nearly a copy, but only of clauses that say the opposite."""
    theirs = [clause for text in texts for clause in _CLAUSE_END.split(text.lower())]
    for clause in _CLAUSE_END.split(line.lower()):
        if len(_units(bare := _NOT.sub(" ", clause))) < 2:
            continue
        alike = [each for each in theirs if share(bare, [each]) >= NEARLY_ALL]
        if alike and all(_are_opposed(clause, each) for each in alike):
            return True
    return False


def _are_opposed(one: str, other: str) -> bool:
    is_plain = not _MAY_MEAN_NOT.search(other if _NOT.search(one) else one)
    return is_plain and bool(_NOT.search(one)) != bool(_NOT.search(other))


@lru_cache(maxsize=1_024)
def _held_by(text: str) -> frozenset[str]:
    return frozenset(form for forms in _units(text) for form in forms)


def _units(text: str) -> list[tuple[str, ...]]:
    """Return the pieces of a text that carry meaning, each with the forms that count as it."""
    units: list[tuple[str, ...]] = []
    if not text.isascii():
        text = _UNSPACED_FRAMING.sub(" ", unicodedata.normalize("NFKC", text))
        for han, syllables, letters in _UNSPACED.findall(text):
            if han and han not in _framing():
                units.append((han,))
            elif syllables:  # Endings follow, so a Korean word is known by its start.
                units.append((syllables[:2], syllables[:1]))
            units += [(run,) for run in _runs(letters, 3)]
        text = _UNSPACED.sub(" ", text)
    return units + [_forms(word) for word in words.meaningful(text) if word not in _framing()]


def _forms(word: str) -> tuple[str, ...]:
    stem = next(iter(words.terms(word)), word)
    if _ABJAD.match(word):  # Its forms share their consonants, and little else.
        return stem, *_runs(stem.translate(_WEAK_LETTERS), 3)
    return stem, word[:_STEM]


def _runs(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(len(text) - length + 1)]


@cache
def _framing() -> frozenset[str]:
    return frozenset(words.fold(_FRAMING).split())
