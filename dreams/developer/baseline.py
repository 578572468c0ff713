"""The baseline wishes for skills, and writes them."""

from collections.abc import Iterable
from random import Random
from typing import cast

from dreams.developer import write
from habitat.model.baseline import LABEL, Baseline, Call, WakeStep, fresh_topic, topic_of
from habitat.model.protocol import Reply, Request
from habitat.text import to_json

_CHANCE_OF_A_WISH = 0.02
_SKILLS_WANTED = 3
_COUNTER = "import sys\n\nprint(sum(word.lower() == {topic!r} for word in sys.argv[1:]))\n"


def _develop(request: Request, random: Random) -> Reply:
    """Write the one program that it knows, which counts a word."""
    wish = cast(write.BuildTask, request.facts).wish.text
    if "count" not in wish.lower():
        return Reply(text=to_json({"needs": f"{LABEL} a developer that can do more than count"}))
    topic = topic_of(wish, random)
    skill = {
        "name": f"count-{topic}",
        "description": f"{LABEL} Counts the word {topic} among its arguments.",
        "script": _COUNTER.format(topic=topic),
        "tests": [
            {"arguments": f"{topic} - {topic}", "prints": "2"},
            {"arguments": "-", "prints": "0"},
        ],
    }
    return Reply(text=to_json(skill))


def _wish(step: WakeStep) -> Iterable[Call]:
    if not step.is_first:
        return
    has_enough = "skills" in step.facts and len(step.facts["skills"].skills) >= _SKILLS_WANTED
    may_wish = not has_enough and "wish" in step.request.tool_names
    if may_wish and step.random.random() < _CHANCE_OF_A_WISH:
        topic = fresh_topic(step.facts["frame"].spine, step.random)
        yield "wish", {"skill": f"{LABEL} Count how often a text is about {topic}."}


BASELINE = Baseline(acts=(_wish,), answers={write.PURPOSE: _develop}, rank=40)
