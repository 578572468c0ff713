"""The few words that the baseline has."""

import re
from functools import lru_cache
from random import Random

LABEL = "[rules]"

_SMALL_TALK = ("patience", "weather", "silence", "memory", "money", "morning", "habit", "company")
_TOPIC = re.compile(r"about (\w+)")
_WORD = re.compile(r"\w{5,}")


def topic_of(text: str, random: Random) -> str:
    """What a text is about: the word after `about`, or any long one."""
    text = text.replace(LABEL, "")
    return str(random.choice(_TOPIC.findall(text) or _WORD.findall(text) or _SMALL_TALK)).lower()


def fresh_topic(spine: str, random: Random) -> str:
    return random.choice(_topics(spine))


@lru_cache(maxsize=1_024)
def _topics(spine: str) -> list[str]:
    return [topic.lower() for topic in (*_WORD.findall(spine), *_SMALL_TALK)]
