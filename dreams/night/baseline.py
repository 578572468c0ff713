"""The baseline's dream: count what the day's entries were about."""

from collections import defaultdict
from random import Random
from typing import cast

from dreams.night import weekly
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


def _week(request: Request, random: Random) -> Reply:
    """Tell the week by some of its dreams' lines, and add those to the story."""
    nights = cast(weekly.Week, request.facts).nights
    picked = random.sample(nights, min(len(nights), 4))
    lines = [{"text": line.text, "entries": line.entries[:3]} for line in picked]
    return Reply(text=to_json({"week": lines, "add": lines, "drop": []}))


BASELINE = Baseline(answers={PURPOSE: _dream, weekly.PURPOSE: _week})
