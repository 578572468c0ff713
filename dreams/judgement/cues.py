"""The shape of a piece of work: the cues, words and traits of form, by which rules are found."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from habitat.memory import words

_LETTERS_READ = 8_000
_SHORT, _LONG = 8, 150
_LONGEST_CUE = 30
_FIELD_NAME = re.compile(r"^\w+: ", re.MULTILINE)
_TRAITS = {
    "[question]": re.compile(r"[?？؟]"),
    "[exclamation]": re.compile(r"[!！]"),
    "[number]": re.compile(r"\d"),
    "[link]": re.compile(r"https?://|www\."),
    "[capitals]": re.compile(r"\b[A-Z]{4,}\b"),
    "[list]": re.compile(r"^ *(?:[-*•]|\d+[.)]) ", re.MULTILINE),
}
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
"""Unlike what is stored, this may hold NaN or Infinity."""


def as_text(value: object) -> str:
    """Return a tool's arguments, or a case's input, with one field to a line."""
    if isinstance(value, Mapping):
        return "\n".join(f"{key}: {as_text(v)}" for key, v in value.items() if v not in (None, ""))
    return value if isinstance(value, str) else _as_json(value)


@lru_cache(maxsize=1_024)
def shape_of(text: str) -> Mapping[str, str]:
    """Return each cue of the text as it is first written, by its key."""
    cues: dict[str, str] = {}
    for cue in _cues(_FIELD_NAME.sub("", text[:_LETTERS_READ])):
        cues.setdefault(key_of(cue), cue)
    return cues


@lru_cache(maxsize=20_000)
def key_of(cue: str) -> str:
    """Return a cue's key, which is the same for `Gradients` and `gradient`."""
    return cue if is_trait(cue) else next(iter(words.terms(cue)), cue)


def is_trait(cue: str) -> bool:
    return cue.startswith("[")


def _cues(text: str) -> Iterator[str]:
    yield from (word for word in words.meaningful(text) if len(word) <= _LONGEST_CUE)
    yield from (trait for trait, pattern in _TRAITS.items() if pattern.search(text))
    length = len(words.split(text))
    if not _SHORT <= length <= _LONG:
        yield "[short]" if length < _SHORT else "[long]"
