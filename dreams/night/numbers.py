"""Whether the numbers of a line are those of the text that it sums up."""

import re
import unicodedata
from collections.abc import Iterator

_MOST_COUNTED = 20
"""A number up to this may have been counted, or be spelt in a language that is not read here."""
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **{"dozen": 12, "hundred": 100, "thousand": 1_000},
    **{sign: int(unicodedata.numeric(sign)) for sign in "一二三四五六七八九十百千"},
}
_MULTIPLIERS = ("dozen", "hundred", "thousand", "十", "百", "千")
_WORD = "|".join(rf"\b{word}\b" if word.isascii() else word for word in _WORDS)
_NUMBER = re.compile(
    rf"(?:(\d{{1,18}}(?:[,.]\d{{3}}(?!\d))*)|((?:{_WORD})(?:[ -]?(?:{_WORD})){{0,6}}))"
    r"(?= ([^\W\d_]{3,}))?"
)


def are_founded(line: str, text: str) -> bool:
    """Return False if the line has a large number that the text lacks, or recounts something."""
    given = set(_numbers(text))
    known = {value for value, _ in given}
    for value, thing in _numbers(line):
        if value in known or value == 1:  # "One" is mostly no count.
            continue
        # Where the text has several counts of a thing, the line may have added them up.
        counts = {count for count, counted in given if thing and counted == thing}
        if len(counts) == 1 or (value > _MOST_COUNTED and value != sum(counts)):
            return False
    return True


def _numbers(text: str) -> Iterator[tuple[int, str]]:
    """Yield each number, and the word that follows it."""
    for digits, spelt, thing in _NUMBER.findall(text.lower()):
        yield int(re.sub("[,.]", "", digits)[:30]) if digits else _value(spelt), thing


def _value(spelt: str) -> int:
    parts: list[int] = []
    for word in re.findall(_WORD, spelt):
        value = _WORDS[word]
        if word in _MULTIPLIERS:
            value *= sum(part for part in parts if part < value) or 1
            parts = [part for part in parts if part >= _WORDS[word]]
        parts.append(value)
    return sum(parts)
