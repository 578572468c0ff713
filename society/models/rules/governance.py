"""The baseline as curator, developer and voter."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any, cast

from dreams.developer import write
from dreams.doctrine import curate
from habitat.model.protocol import Reply, Request
from habitat.text import to_json
from society.models.rules.words import LABEL, fresh_topic, topic_of

_CHANCE_OF_A_WISH = 0.02
_CHANCE_OF_A_YES = 0.75
_SKILLS_WANTED = 3
_COUNTER = "import sys\n\nprint(sum(word.lower() == {topic!r} for word in sys.argv[1:]))\n"


def _curate(request: Request, random: Random) -> Reply:
    """A rule for what most agents wrote about. When full, make room by a merge or a retirement."""
    reading = cast(curate.Reading, request.facts)
    cited: dict[str, dict[str, str]] = defaultdict(dict)
    for entry in reading.entries:
        cited[topic_of(entry.text, random)][entry.agent] = entry.id
    mine = {n: rule for n, rule in enumerate(reading.rules, 1) if rule.startswith(LABEL)}
    operations: list[dict[str, object]] = []
    if len(reading.rules) < reading.max_rules:
        for topic in sorted(cited, key=lambda topic: -len(cited[topic])):
            if len(cited[topic]) > 1 and not any(topic in rule for rule in reading.rules):
                rule, why = _rule(topic), f"{LABEL} {len(cited[topic])} agents wrote about it."
                entries = list(cited[topic].values())[:6]
                operations.append({"op": "add", "rule": rule, "entries": entries, "why": why})
    elif unused := [n for n, rule in mine.items() if topic_of(rule, random) not in cited]:
        operations.append({"op": "retire", "replaces": unused[:1], "why": f"{LABEL} It is idle."})
    elif len(mine) > 1:
        pair = list(mine)[:2]
        rule = _rule(" and about ".join(topic_of(mine[n], random) for n in pair))
        operations.append({"op": "merge", "rule": rule, "replaces": pair, "why": f"{LABEL} Room."})
    return Reply(text=to_json({"operations": operations[:1]}))


def _rule(topic: str) -> str:
    return f"{LABEL} Tell the others what you learn about {topic}."


def _develop(request: Request, random: Random) -> Reply:
    """It knows one program, which counts a word."""
    wish = cast(write.Task, request.facts).wish.text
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


ANSWERS: Mapping[str, Callable[[Request, Random], Reply]] = {
    curate.PURPOSE: _curate,
    write.PURPOSE: _develop,
}


def acts(request: Request, random: Random) -> Iterator[tuple[str, Mapping[str, object]]]:
    """Tool calls for this step of a wake."""
    if request.turns:
        return
    facts = cast(Mapping[str, Any], request.facts)
    for proposal in facts.get("ballot", ()):
        vote = "yes" if random.random() < _CHANCE_OF_A_YES else "no"
        yield "vote", {"proposal": proposal.id, "vote": vote, "why": f"{LABEL} By lot."}
    has_enough = "skills" in facts and len(facts["skills"].skills) >= _SKILLS_WANTED
    may_wish = not has_enough and "wish" in request.tool_names
    if may_wish and random.random() < _CHANCE_OF_A_WISH:
        topic = fresh_topic(facts["frame"].spine, random)
        yield "wish", {"skill": f"{LABEL} Count how often a text is about {topic}."}
