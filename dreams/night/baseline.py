"""The baseline's dream: count what the day's entries were about."""

from collections import defaultdict
from random import Random
from typing import cast

from dreams.night.consolidate import PURPOSE, Day
from habitat.model.baseline import LABEL, Baseline, topic_of
from habitat.model.protocol import Reply, Request
from habitat.text import to_json


def _dream(request: Request, random: Random) -> Reply:
    entries = cast(Day, request.facts).entries
    numbers = defaultdict(list)
    for entry in entries:
        numbers[topic_of(entry.text, random)].append(entry.number)
    topics = sorted(numbers, key=lambda topic: -len(numbers[topic]))

    def line(sentence: str, topic: str) -> dict[str, object]:
        return {"text": f"{LABEL} {sentence.format(topic)}", "entries": numbers[topic][-3:]}

    dream = {
        "happened": [line("I wrote about {}.", topic) for topic in topics[:3]],
        "recurs": [line("I often think about {}.", t) for t in topics[:2] if len(numbers[t]) > 1],
        "attend": [line("I want to find out about {}.", random.choice(topics))],
    }
    return Reply(text=to_json(dream))


BASELINE = Baseline(answers={PURPOSE: _dream})
