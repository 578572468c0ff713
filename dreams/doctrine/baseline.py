"""The baseline as curator and voter."""

from collections import defaultdict
from collections.abc import Iterable
from random import Random
from typing import cast

from dreams.doctrine import curate
from habitat.model.baseline import LABEL, Baseline, Call, WakeStep, topic_of
from habitat.model.protocol import Reply, Request
from habitat.text import to_json

_CHANCE_OF_A_YES = 0.75


def _curate(request: Request, random: Random) -> Reply:
    """Propose a rule for what most agents wrote about. When full, merge or retire rules."""
    reading = cast(curate.JournalSample, request.facts)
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


def _vote(step: WakeStep) -> Iterable[Call]:
    if not step.is_first:
        return
    for proposal in step.facts.get("ballot", ()):
        vote = "yes" if step.random.random() < _CHANCE_OF_A_YES else "no"
        yield "vote", {"proposal": proposal.id, "vote": vote, "why": f"{LABEL} By lot."}


BASELINE = Baseline(acts=(_vote,), answers={curate.PURPOSE: _curate}, rank=30)
