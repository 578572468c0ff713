"""What a feature declares so that `rules`, which has no language model, can take part in it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple, TypeAlias

from habitat.model.protocol import Reply, Request

LABEL = "[rules]"
"""Begins all the text that `rules` writes."""

_SMALL_TALK = ("patience", "weather", "silence", "memory", "money", "morning", "habit", "company")
_TOPIC = re.compile(r"about (\w+)")
_WORD = re.compile(r"\w{5,}")


class WakeStep(NamedTuple):
    """One request of a wake, as `rules` sees it."""

    request: Request
    facts: Mapping[str, Any]
    """The typed value behind each section of the prompt, by the section's name."""
    random: Random
    """Seeded. Draw from nothing else, or runs will not repeat."""
    topic: str
    """A word that the agent has on its mind."""
    is_first: bool


Call: TypeAlias = tuple[str, Mapping[str, object]]
"""A tool's name, and its arguments."""
Act: TypeAlias = Callable[[WakeStep], Iterable[Call]]
Answer: TypeAlias = Callable[[Request, Random], Reply]


@dataclass(frozen=True)
class Baseline:
    """How `rules` stands in for a language model in one feature."""

    acts: Sequence[Act] = ()
    """Each gives tool calls for a step of a wake. Calls to tools not on offer are dropped."""
    answers: Mapping[str, Answer] = field(default_factory=dict)
    """For the feature's own requests, by their purpose."""
    rank: int = 100
    """Lower ranks act first. All draw from one random stream, so the order shapes every run."""


def uses(tool: str, arguments: Mapping[str, object] | None = None, *, chance: float = 0.1) -> Act:
    """Return an act that calls the tool in this share of the wakes that offer it.

    Where an argument's text holds `{topic}`, the topic is filled in and the text is labelled.
    """
    if not 0 <= chance <= 1:
        raise ValueError(f"The chance of using {tool!r} is {chance}. It must be from 0 to 1.")
    return Use(tool, arguments or {}, chance)


@dataclass(frozen=True)
class Use:
    tool: str
    arguments: Mapping[str, object]
    chance: float

    def __call__(self, step: WakeStep) -> Iterable[Call]:
        is_offered = step.is_first and self.tool in step.request.tool_names
        if is_offered and step.random.random() < self.chance:
            yield self.tool, {name: _filled(v, step.topic) for name, v in self.arguments.items()}


def _filled(value: object, topic: str) -> object:
    if isinstance(value, str) and "{topic}" in value:
        return f"{LABEL} {value.replace('{topic}', topic)}"
    return value


def topic_of(text: str, random: Random) -> str:
    """Return what a text is about: the word after `about`, or any long one."""
    text = text.replace(LABEL, "")
    return str(random.choice(_TOPIC.findall(text) or _WORD.findall(text) or _SMALL_TALK)).lower()


def fresh_topic(spine: str, random: Random) -> str:
    """Return a long word of the agent's spine, or one of small talk."""
    return random.choice(_topics(spine))


@lru_cache(maxsize=1_024)
def _topics(spine: str) -> list[str]:
    return [topic.lower() for topic in (*_WORD.findall(spine), *_SMALL_TALK)]
