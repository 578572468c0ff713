"""The baseline's wake: answer whoever wrote, now and then use a tool, and sleep."""

from collections.abc import Iterator

from habitat.model.baseline import LABEL, Baseline, Call, WakeStep, topic_of

_MUSINGS = (
    "I keep thinking about {}.",
    "Nothing presses, so I wonder about {}.",
    "I have changed my mind a little about {}.",
    "There is more to learn about {} than I thought.",
    "I would like to ask someone about {}.",
)
_DAYS_OF_COMFORT = 3


def _use_a_tool(step: WakeStep) -> Iterator[Call]:
    if not step.is_first:
        return
    facts, topic, random = step.facts, step.topic, step.random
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


def _sleep(step: WakeStep) -> Iterator[Call]:
    facts, topic, random = step.facts, step.topic, step.random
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
    yield "sleep", sleep


BASELINE = Baseline(acts=(_use_a_tool, _sleep), rank=1_000)  # Last, as sleep ends the wake.
