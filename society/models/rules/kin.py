"""The baseline across a bridge."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, cast

from habitat.model.protocol import Request
from society.models.rules.words import LABEL, topic_of

_CHANCE_OF_A_NOTE = 0.3


def acts(request: Request, random: Random) -> Iterator[tuple[str, Mapping[str, object]]]:
    """It greets whoever's first entry it reads, and now and then writes again."""
    entries = cast(Mapping[str, Any], request.facts).get("afar")
    if entries and not request.turns:
        entry = min(entries, key=lambda entry: entry.number)
        if entry.number == 1 or random.random() < _CHANCE_OF_A_NOTE:
            text = f"{LABEL} Tell me more about {topic_of(entry.text, random)}."
            yield "note", {"to": entry.origin, "text": text}
