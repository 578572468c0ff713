"""The baseline's wake: answer whoever wrote, now and then use a tool, and sleep."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, cast

from habitat.model.protocol import Reply, Request, ToolCall
from habitat.text import to_json
from society.models.rules import channels, governance, judgement, kin, learning, valley, world
from society.models.rules.words import LABEL, fresh_topic, topic_of

_MUSINGS = (
    "I keep thinking about {}.",
    "Nothing presses, so I wonder about {}.",
    "I have changed my mind a little about {}.",
    "There is more to learn about {} than I thought.",
    "I would like to ask someone about {}.",
)
_DAYS_OF_COMFORT = 3

Call = tuple[str, Mapping[str, object]]


def answer(request: Request, random: Random) -> Reply:
    facts = cast(Mapping[str, Any], request.facts)
    topic = fresh_topic(facts["frame"].spine, random)
    wishes: list[Call] = []
    for part in (world, valley, learning, governance, judgement, kin, channels):
        wishes += part.acts(request, random)
    wishes += () if request.turns else _acts(facts, topic, random)
    wishes.append(("sleep", _sleep(facts, topic, random)))
    calls = [(name, arguments) for name, arguments in wishes if name in request.tool_names]
    step = len(request.turns)
    return Reply(
        calls=tuple(ToolCall(f"{step}-{n}", name, to_json(a)) for n, (name, a) in enumerate(calls))
    )


def _acts(facts: Mapping[str, Any], topic: str, random: Random) -> Iterator[Call]:
    if heard := facts.get("operator"):
        text = f"{LABEL} I have read your note about {topic_of(heard[0].text, random)}."
        yield "note", {"to": "operator", "text": text}
    luck, peers = random.random(), facts.get("peers")
    if luck < 0.10 and peers:
        text = f"{LABEL} Tell me more about {topic_of(peers[0].text, random)}."
        yield "note", {"to": peers[0].agent, "text": text}
    elif 0.10 <= luck < 0.11 and peers and facts["now"].balance >= 1_000_000:
        yield "give", {"to": peers[0].agent, "usd": 0.01}
    elif 0.11 <= luck < 0.14:
        goals = facts.get("goals")
        title = goals[0].title if goals else f"Understand {topic}"
        status = "done" if goals and random.random() < 0.3 else "open"
        yield "goal", {"title": title, "progress": f"{LABEL} Next: {topic}.", "status": status}
    elif 0.14 <= luck < 0.16:
        yield "write_file", {"path": "notes.md", "text": f"{LABEL} A note about {topic}.\n"}
    elif 0.16 <= luck < 0.165:
        yield "rewrite_self", {"file": "POLICY", "text": f"{LABEL} Think twice about {topic}."}


def _sleep(facts: Mapping[str, Any], topic: str, random: Random) -> Mapping[str, object]:
    sentences = [LABEL]
    for note in (*facts.get("operator", ())[:1], *facts.get("notes", ())[:1]):
        sentences.append(f"I had a note from {note.origin} about {topic_of(note.text, random)}.")
    if peers := facts.get("peers"):
        entry = random.choice(peers)
        sentences.append(f"{entry.agent} wrote about {topic_of(entry.text, random)}.")
    if queued := facts.get("queued"):
        sentences.append(f"My dream left me a question about {topic_of(queued[0].text, random)}.")
    sentences.append(random.choice(_MUSINGS).format(topic))
    if (days_left := facts["now"].days_left) is not None and days_left < _DAYS_OF_COMFORT:
        sentences.append("My money is running out.")
    sleep = {"journal": " ".join(sentences)}
    if "carry-forward" not in facts or random.random() < 0.2:
        sleep["carry_forward"] = f"{LABEL} Keep thinking about {topic}."
    return sleep
