"""Text in any script, cut into the terms that the keyword index holds."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import filterfalse
from typing import Any

_LONGEST_TERM = 40
_UNSPACED = (
    "\u0e00-\u0eff\u0f40-\u0fbc\u1000-\u109f\u1780-\u17d3"  # Thai, Lao, Tibetan, Burmese, Khmer
    "\u3041-\u30fa\u30fc-\u30ff\uac00-\ud7af"  # Kana, and Hangul, whose endings join the word
)
_HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_LOWER_OR_SPACE = re.sub(b"[^a-z0-9]", b" ", bytes(range(256)).lower())
_TYPOGRAPHY = ("’", "'"), *((mark, " ") for mark in "‘“”–—…→")
_CLITIC = re.compile(r"(?<=\w)['’](?:s|m|d|t|re|ve|ll)\b")
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?।؟])\s+|(?<=[。！？])|\n+")
# Accents, and the vowel points of Hebrew and Arabic: people type the same word without them.
_OPTIONAL_MARKS = "[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u200c\u200d]"
_INVISIBLE = re.compile(
    "[\u00ad\u061c\u115f\u1160\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e0fff]"
)
_STEMMERS = {"LATIN": "english", "CYRILLIC": "russian", "GREEK": "greek", "ARABIC": "arabic"}

_FILLER = """
a about again all also am an and any are aren as at be because been being both but by
can could couldn did didn do does doesn doing don during each for from had hadn has hasn have haven
having he her here hers herself him himself his how i if in into is isn it its itself just me my
myself no nor not of on or our ours she should so some such than that the their theirs them
themselves then there these they this those to too us very was wasn we were weren what when where
which while who whom whose why will with would wouldn you your yours yourself
"""
# English forms that no stemmer joins to their base, which comes first.
_IRREGULAR = """
become became|begin began begun|break broke broken|bring brought|build built|buy bought
catch caught|child children|choose chose chosen|come came|draw drew drawn|drink drank drunk
drive drove driven|eat ate eaten|fall fell fallen|feed fed|feel felt|fight fought|find found
fly flew flown|foot feet|forget forgot forgotten|get got gotten|give gave given|go went gone goes
grow grew grown|hear heard|hide hid hidden|hold held|keep kept|know knew known|lead led|lose lost
make made|man men|mean meant|meet met|pay paid|person people|ride rode ridden|run ran|say said
see saw seen|sell sold|send sent|shoot shot|sing sang sung|sit sat|sleep slept|speak spoke spoken
spend spent|stand stood|steal stole stolen|swim swam|take took taken|teach taught|tell told
think thought|throw threw thrown|wake woke woken|wear wore worn|win won|woman women
write wrote written
"""


@lru_cache(maxsize=4_096)
def terms(text: str) -> tuple[str, ...]:
    """Return the distinct terms that carry meaning, in order, or else the filler words."""
    return tuple(dict.fromkeys(map(_stem, meaningful(text) or split(text))))


@lru_cache(maxsize=16)
def meaningful(text: str) -> tuple[str, ...]:
    return tuple(filterfalse(_filler().__contains__, split(text)))


def split(text: str) -> list[str]:
    """Return words without case or accents. A script without spaces gives its overlapping pairs."""
    if text.isascii() or (text := plainly_typed(text)).isascii():
        return plain_words(_CLITIC.sub("", text.lower()) if "'" in text else text)
    words: list[str] = []
    for run, word in _pieces().findall(_CLITIC.sub("", fold(text))):
        if run:
            words += [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
            words += re.findall(f"[{_HAN}]|^[\uac00-\ud7af]", run)  # These can be words alone.
        else:
            words.append(word)
    return words


def plainly_typed(text: str) -> str:
    """Return a text without the punctuation that alone keeps models' English from being ASCII."""
    for mark, plain in () if text.isascii() else _TYPOGRAPHY:
        text = text.replace(mark, plain)
    return text


def as_seen(text: str) -> str:
    """Return the text without the invisible characters that could hide a word from a search."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


def plain_words(text: str) -> list[str]:
    """Return each run of letters and digits of an ASCII text, in lower case."""
    return text.encode().translate(_LOWER_OR_SPACE).decode().split()


def fold(text: str) -> str:
    bare = re.sub(_OPTIONAL_MARKS, "", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).replace("ı", "i")


def overlap(part: str, whole: str) -> float:
    """Return the share of one text's terms that the other holds too."""
    wanted = terms(part)
    return len(set(wanted).intersection(terms(whole))) / len(wanted) if wanted else 0.0


@lru_cache(maxsize=1_024)
def sentences(text: str) -> list[str]:
    """Never mutate the list."""
    is_plain = text.isascii() or not any(map(text.__contains__, "।؟。！？"))
    if is_plain and text.replace("\n", "").isprintable():  # The same, in a fifth of the time.
        parts = text.replace(". ", ".\n").replace("! ", "!\n").replace("? ", "?\n").split("\n")
    else:
        parts = _BETWEEN_SENTENCES.split(text)
    return list(filter(None, map(str.strip, parts)))


def statements(text: str) -> list[str]:
    """Return the sentences that are not questions."""
    return [each for each in sentences(text) if not each.endswith(("?", "？", "؟"))]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    word = _bases().get(word, word[:_LONGEST_TERM])
    language = _STEMMERS.get(unicodedata.name(word[0], "").partition(" ")[0])
    return (_stemmer(language).stemWord(word) or word) if language else word


@cache
def _stemmer(language: str) -> Any:
    import Stemmer

    return Stemmer.Stemmer(language, 0)


@cache
def _pieces() -> re.Pattern[str]:
    # `\w` leaves out combining marks, and so would cut Hindi or Tamil at every vowel.
    marks = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
    letter = f"(?![{_UNSPACED}{_HAN}])(?:[^\\W_]|[{marks}])"
    return re.compile(f"([{_UNSPACED}{_HAN}]+)|((?:{letter})+|[{_EMOJI}])")


@cache
def _filler() -> frozenset[str]:
    return frozenset(_FILLER.split())


@cache
def _bases() -> dict[str, str]:
    groups = [group.split() for group in re.split(r"[|\n]", _IRREGULAR.strip())]
    return {form: group[0] for group in groups for form in group[1:]}
