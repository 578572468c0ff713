"""What the form of a text says about it. Stored as bits, so a value is never given another use.

Most of these cues are English. Text in another language has fewer traits, and loses only a nudge.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from habitat.memory import words

ASKS = 1
ENDS_ASKING = 2
FIRST_PERSON = 4
TELLS_TIME = 8
NAMES = 16
CANNOT = 32

_ENDS_ASKING = re.compile(r"[?？؟]\s*(?:\[[^\[\]]*\]\s*)?$")  # An attachment's caption may follow.
_NAME = re.compile(r"[a-z] [A-Z][a-z]")
_FIRST_PERSON = re.compile(r"\b(?:i|me|my|we|our)\b")
_TELLS_TIME = re.compile(
    r"\b(?:yesterday|today|tomorrow|tonight|ago|recently|since|(?:19|20)\d\d"
    r"|(?:last|next|this|past) (?:night|week|weekend|month|year|summer|winter|spring|fall|autumn)"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|days|weeks|months|years)\b"
)
_ASKS_TIME = re.compile(r"\s*(?:when|how long|(?:\w+ )?(?:what|which) (?:year|month|day|date))\b")
_CANNOT = re.compile(
    r"\b(?:can ?not|can['’]t|could(?: not|n['’]t)|unable|impossible|unreachable|not possible|no way"
    r"|never works?|(?:do|does|will)(?: not|n['’]t) work|won['’]t work"
    r"|no (?:se )?pued\w+|imposible|ne (?:\w+ )?peu\w+ pas|unmöglich|kann (?:\w+ ){0,4}nicht"
    r"|не мо[гж]\w+|нельзя|невозможно)\b|できな|できません|不可能|不能|无法|無法|수 없"
)
_DENIES = re.compile(
    r"\b(?:no|not|never|cannot|nor|wrong|false|nicht|kein\w*|pas|не|нет)\b|n['’]t\b|ない|ません|[不没沒无無없않]"
)
# In English, any match has one of these in it, and they are far quicker to look for.
_OF_TIME = ("day", "tomorrow", "night", "ago", "recently", "since", "19", "20", "week", "month",
            "year", "summer", "winter", "spring", "fall", "autumn")  # fmt: skip
_OF_CANNOT = ("cannot", "n not", "d not", "n't", "unable", "sible", "unreach", "no way", "t work",
              "r work", "pued", " peu", "nicht")  # fmt: skip
_OF_DENIAL = ("no", "never", "wrong", "false", "nicht", "kein", "pas", "n't")


def of(text: str) -> int:
    lower = text.lower()
    asks = "?" in text or "？" in text or "؟" in text
    return (
        ASKS * asks
        | ENDS_ASKING * bool(asks and _ENDS_ASKING.search(text[-400:]))
        | FIRST_PERSON * bool(_FIRST_PERSON.search(lower))
        | TELLS_TIME * _has(_TELLS_TIME, _OF_TIME, lower)
        | NAMES * bool(_NAME.search(text))
        | CANNOT * _has(_CANNOT, _OF_CANNOT, lower)
    )


def asks_time(query: str) -> bool:
    return _ASKS_TIME.match(query.lower()) is not None


@lru_cache(maxsize=4_096)
def denies(text: str) -> bool:
    """Return whether the text holds a negation.

    Two texts with the same keywords may still say opposite things.
    """
    return _has(_DENIES, _OF_DENIAL, text.lower())


def _has(pattern: re.Pattern[str], pieces: Iterable[str], lower: str) -> bool:
    plain = lower if lower.isascii() else words.plainly_typed(lower)
    might = not plain.isascii() or any(map(plain.__contains__, pieces))
    return might and pattern.search(lower) is not None
