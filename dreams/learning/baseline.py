"""The baseline's part in learning. It goes by tools and topics, and breaks its rules by chance."""

from collections import Counter
from collections.abc import Iterable, Mapping
from random import Random
from typing import cast

from dreams.learning import affordance, experience, insight, metacognition, policy
from dreams.learning.activity import PastWake
from dreams.learning.agenda import Ground
from habitat.model.baseline import LABEL, Baseline, Call, WakeStep, topic_of
from habitat.model.protocol import Reply, Request
from habitat.text import to_json

_EPISODES = 3
_ADOPTS = 0.75
_LONELY = 40
_TURN = f"{LABEL} Lately I think most about "
_MARKS = {"followed": 0.7, "broken": 0.15, "contradicted": 0.15}


def _adopt_and_seek_company(step: WakeStep) -> Iterable[Call]:
    if not step.is_first:
        return
    for suggestion in step.facts["suggestions"].shown if "suggestions" in step.facts else ():
        if step.random.random() < _ADOPTS:
            yield "adopt", {"suggestion": suggestion}
    felt, peers = step.facts.get("drives"), step.facts.get("peers")
    if felt and peers and step.random.random() < (_LONELY - felt.company) / 100:
        yield "note", {"to": peers[0].agent, "text": f"{LABEL} I would like some company."}


def _appraise(request: Request, random: Random) -> Reply:
    stretch = cast(experience.WakeBatch, request.facts)
    wakes = sorted(stretch.wakes.values(), key=lambda wake: bool(wake.acts))[-_EPISODES:]
    return Reply(to_json({"episodes": [_episode(stretch, wake, random) for wake in wakes]}))


def _episode(stretch: experience.WakeBatch, wake: PastWake, random: Random) -> Mapping[str, object]:
    topic, act = topic_of(wake.entry.text, random), next(iter(wake.acts), None)
    deed, failed = f"use {act.tool}" if act else "rest", bool(act and act.failed)
    episode: dict[str, object] = {
        "entries": [wake.entry.number],
        "act": f"{LABEL} I chose to {deed} over {topic}.",
        "outcome": f"{LABEL} It {'failed' if failed else 'went through' if act else 'was quiet'}.",
        "purpose": "It did not serve." if failed else "It served.",
        "cost": "One wake.",
        "others": "A peer heard of it." if act and act.tool == "note" else "None.",
        "surprise": "The failure." if failed else "None.",
        "lesson": f"{LABEL} {'Never' if failed else 'Do'} {deed} over {topic}.",
    }
    for label in [label for label, rule in stretch.rules.items() if topic in rule.text][:1]:
        episode[random.choices([*_MARKS], [*_MARKS.values()])[0]] = [label]
    return episode


def _word(request: Request, random: Random) -> Reply:
    asked, rules = cast(policy.PolicyQuestions, request.facts), []
    for number, item in enumerate(asked.items, 1):
        text, topic = item.text.removeprefix(f"{LABEL} "), item.text.rpartition(" ")[2]
        if item.ground is Ground.BROKEN:
            text = f"Without fail: {text.removeprefix('Without fail: ')}"
        alike = [
            label
            for label, rule in asked.rules.items()
            if rule.text.endswith(topic) and not rule.is_a_persons
        ]
        rules.append({"item": number, "rule": f"{LABEL} {text}", "absorbs": alike[:1]})
    return Reply(to_json({"rules": rules}))


def _reflect(request: Request, random: Random) -> Reply:
    mirror = cast(insight.InsightInput, request.facts)
    topics = {number: topic_of(entry.text, random) for number, entry in mirror.entries.items()}
    [(topic, count)] = Counter(topics.values()).most_common(1)
    file, text = list(mirror.files.items())[-1]
    edit = {
        "file": file,
        "old": next((line for line in text.split("\n") if line.startswith(_TURN)), ""),
        "new": f"{_TURN}{topic}.",
        "reason": f"{LABEL} It is my commonest topic.",
        "entries": [number for number in topics if topics[number] == topic][-4:],
    }
    return Reply(to_json({"edits": [edit] if count >= insight.FEWEST_ENTRIES else []}))


def _judge(request: Request, random: Random) -> Reply:
    found = cast(metacognition.MetacognitionInput, request.facts).signs
    signs = [
        {"sign": number, "matters": True, "remark": f"{LABEL} That looks like {sign.kind}."}
        for number, sign in enumerate(found, 1)
    ]
    return Reply(to_json({"signs": signs}))


def _offer(request: Request, random: Random) -> Reply:
    untried = list(cast(affordance.UntriedOptions, request.facts).untried)
    picked = random.sample(untried, min(len(untried), 2))
    offers = [{"option": name, "idea": f"{LABEL} You could try {name}."} for name in picked]
    return Reply(to_json({"offers": offers}))


BASELINE = Baseline(
    acts=(_adopt_and_seek_company,),
    answers={
        experience.PURPOSE: _appraise,
        policy.PURPOSE: _word,
        insight.PURPOSE: _reflect,
        metacognition.PURPOSE: _judge,
        affordance.PURPOSE: _offer,
    },
    rank=20,
)
