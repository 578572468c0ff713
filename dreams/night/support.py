"""Whether some texts support a line, judged by their words alone, in any script.

It finds a line that is about something else, has a name, a number or a claim from nowhere, or
copies a clause but for its "not" or its name. It knows no synonyms, and reads no translation.
"""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, filterfalse, groupby
from operator import itemgetter

from dreams.night import numbers
from habitat.memory import words
from habitat.text import estimate_tokens

_ENOUGH, _ENOUGH_OF_LONG_TEXTS = 0.3, 0.5
"""The share of a line's words that its texts must hold. Honest paraphrase brings many new ones,
and long texts hold more by chance."""
_LONG_TOKENS = 600
TOO_LITTLE = "too little of it is there"
_ADDITION, _ADDITION_ACROSS_COMMAS = 4, 6
_ALIKE = 0.6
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
    r"|if|whether|only|stopped|instead|rather|ask\w*|wonder\w*|guess\w*)\b"
)

_Unit = tuple[str, ...]


def fault(
    line: str, texts: Sequence[str], names: Container[str] = (), *, is_general: bool = False
) -> str:
    """Return why the texts do not support the line, or "" if they do.

    `names` are known to be names, even where a capital does not show it. A line that
    `is_general` tells what several texts have in common, and so has more words of its own.
    """
    length = min(sum(map(estimate_tokens, texts)) / _LONG_TOKENS, 1)
    enough = _ENOUGH if is_general else _ENOUGH + (_ENOUGH_OF_LONG_TEXTS - _ENOUGH) * length
    if missing := [name for name in _names_in(line, names) if not share(name, texts)]:
        return f"{missing[0]} is not there"
    if not numbers.are_founded(line, " ".join(texts)):
        return "a number is not there"
    if _is_reversed(line, texts):
        return "the opposite is there"
    if share(line, texts) < enough:
        return TOO_LITTLE
    if not is_general and _is_of_another(line, texts, names):
        return "it is said of someone else"
    if not is_general and _adds_a_claim(line, texts):
        return "a part of it is not there"
    return ""


def share(line: str, texts: Sequence[str]) -> float:
    """Return how much of what the line says is in the texts, from 0 to 1."""
    units = _units(line)
    return (len(units) - sum(_lacking(units, texts))) / len(units) if units else 0.0


def _lacking(units: Sequence[_Unit], texts: Sequence[str]) -> Iterator[bool]:
    """Yield for each unit whether no text holds it."""
    held = list(map(_held_by, texts))
    return map((held[0] if len(held) == 1 else frozenset().union(*held)).isdisjoint, units)


def _adds_a_claim(line: str, texts: Sequence[str]) -> bool:
    """Paraphrase changes a word here and there, while a new claim brings its words together."""
    phrases = re.split("[,;:،，、；]", line)
    return _most_new_in_a_row(line, texts) >= _ADDITION_ACROSS_COMMAS or any(
        _most_new_in_a_row(phrase, texts) >= _ADDITION for phrase in phrases
    )


def _most_new_in_a_row(line: str, texts: Sequence[str]) -> float:
    looked_up = zip(units := _units(line), _lacking(units, texts), strict=True)
    sized = [(size, is_new) for forms, is_new in looked_up if (size := _in_words(forms[0]))]
    runs = (run for is_new, run in groupby(sized, itemgetter(1)) if is_new)
    return max((sum(size for size, _ in run) for run in runs), default=0)


def _in_words(unit: str) -> float:
    if not (found := _UNSPACED.match(unit)):
        return len(unit) > 2  # Shorter ones are grammar, in most languages.
    han, syllables, _ = found.groups()
    return 1 if syllables else 0.6 if han else 0.2


def _is_of_another(line: str, texts: Sequence[str], known: Container[str]) -> bool:
    """Return whether a clause is nearly a copy, but only of clauses with another name in it."""

    def names(text: str) -> set[str]:
        return {word for word in re.findall(r"[\w-]+", text) if word in known}

    theirs = [clause for text in texts for clause in _CLAUSE_END.split(_as_one(text, known))]
    for clause in _CLAUSE_END.split(_as_one(line, known)):
        if (own := names(clause)) and _units(bare := _without(own, clause)):
            best = max((share(bare, [each]) for each in theirs), default=0)
            alike = [names(each) for each in theirs if share(bare, [each]) == best]
            if best >= _ALIKE and all(own - each and each - own for each in alike):
                return True
    return False


def _as_one(text: str, known: Container[str]) -> str:
    """Keep "Ada, Bo and Cy" in one clause."""
    between = r"([\w-]+)(?:,? and|,)(?= ([\w-]+))"
    return re.sub(between, lambda m: m[1] if m[1] in known and m[2] in known else m[0], text)


def _without(names: Container[str], text: str) -> str:
    return re.sub(r"[\w-]+", lambda word: "" if word[0] in names else word[0], text)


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
    return frozenset(chain.from_iterable(_units(text)))


@lru_cache(maxsize=256)  # A line is tried against many texts.
def _units(text: str) -> list[_Unit]:
    """Return the pieces of a text that carry meaning, each with the forms that count as it."""
    units: list[_Unit] = []
    if not words.plainly_typed(text).isascii():
        text = _UNSPACED_FRAMING.sub(" ", unicodedata.normalize("NFKC", text))
        for han, syllables, letters in _UNSPACED.findall(text):
            if han and han not in _framing():
                units.append((han,))
            elif syllables:  # Endings follow, so a Korean word is known by its start.
                units.append((syllables[:2], syllables[:1]))
            units += [(run,) for run in _runs(letters, 3)]
        text = _UNSPACED.sub(" ", text)
    return units + list(map(_forms, filterfalse(_framing().__contains__, words.meaningful(text))))


@lru_cache(maxsize=8_192)
def _forms(word: str) -> _Unit:
    stem = next(iter(words.terms(word)), word)
    if _ABJAD.match(word):  # Its forms share their consonants, and little else.
        return stem, *_runs(stem.translate(_WEAK_LETTERS), 3)
    return stem, word[:_STEM]


def _runs(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(len(text) - length + 1)]


@cache
def _framing() -> frozenset[str]:
    return frozenset(words.fold(_FRAMING).split())
