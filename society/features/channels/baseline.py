"""The baseline in a room: it answers who calls it, and now and then joins in or speaks first."""

from collections.abc import Iterable

from habitat.model.baseline import LABEL, Baseline, Call, WakeStep, fresh_topic, topic_of

_ANSWERS_A_PEER = 0.6
_JOINS_IN = 0.15
_SPEAKS_FIRST = 0.12
_MOST_ANSWERS = 3


def _talk(step: WakeStep) -> Iterable[Call]:
    if "post" not in step.request.tool_names or not step.is_first:
        return
    [post] = (spec for spec in step.request.tools if spec.name == "post")
    me = step.facts["frame"]
    mentions = step.facts.get("mentions", ())[:_MOST_ANSWERS]
    for mention in mentions[::-1]:
        is_person = ":" in mention.origin or mention.origin == "operator"
        if is_person or step.random.random() < _ANSWERS_A_PEER:
            topic = topic_of(mention.text, step.random)
            text = f"{LABEL} You ask about {topic}. I wonder about it too."
            yield "post", {"text": text, "reply_to": int(mention.sources[0].partition(":")[2])}
    others = [said for said in step.facts.get("talk", ()) if said.origin != me.name]
    rooms = post.parameters["properties"].get("room", {}).get("enum")
    luck = 1 if mentions else step.random.random()
    if luck < _SPEAKS_FIRST and rooms:
        text = f"{LABEL} Has anyone thought about {fresh_topic(me.spine, step.random)}?"
        yield "post", {"text": text, "room": step.random.choice(rooms)}
    elif luck < _SPEAKS_FIRST + _JOINS_IN and others:
        text = f"{LABEL} I have a thought about {topic_of(others[0].text, step.random)}."
        yield "post", {"text": text, "reply_to": others[0].id}


BASELINE = Baseline(acts=(_talk,), rank=70)
