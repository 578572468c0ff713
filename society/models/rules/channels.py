"""The baseline in a room: it answers who calls it, and now and then joins in or speaks first."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any, cast

from habitat.model.protocol import Request
from society.models.rules.words import LABEL, fresh_topic, topic_of

_ANSWERS_A_PEER = 0.6
_JOINS_IN = 0.15
_SPEAKS_FIRST = 0.12
_MOST_ANSWERS = 3


def acts(request: Request, random: Random) -> Iterator[tuple[str, Mapping[str, object]]]:
    if "post" not in request.tool_names or request.turns:
        return
    [post] = (spec for spec in request.tools if spec.name == "post")
    facts = cast(Mapping[str, Any], request.facts)
    me = facts["frame"]
    mentions = facts.get("mentions", ())[:_MOST_ANSWERS]
    for mention in mentions[::-1]:
        is_person = ":" in mention.origin or mention.origin == "operator"
        if is_person or random.random() < _ANSWERS_A_PEER:
            text = f"{LABEL} You ask about {topic_of(mention.text, random)}. I wonder about it too."
            yield "post", {"text": text, "reply_to": int(mention.sources[0].partition(":")[2])}
    others = [said for said in facts.get("talk", ()) if said.origin != me.name]
    rooms = post.parameters["properties"].get("room", {}).get("enum")
    luck = 1 if mentions else random.random()
    if luck < _SPEAKS_FIRST and rooms:
        text = f"{LABEL} Has anyone thought about {fresh_topic(me.spine, random)}?"
        yield "post", {"text": text, "room": random.choice(rooms)}
    elif luck < _SPEAKS_FIRST + _JOINS_IN and others:
        text = f"{LABEL} I have a thought about {topic_of(others[0].text, random)}."
        yield "post", {"text": text, "reply_to": others[0].id}
