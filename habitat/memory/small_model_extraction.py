"""The keeper's request for a small model, and the operations that its answer amounts to.

Such a model cannot keep track of labels, and makes things up. So it only writes facts and says how
each follows from the one before. A fact is kept if an entry holds most of its words.
"""

from collections.abc import Mapping
from typing import Any

from habitat.memory import traits, words
from habitat.memory.graph import Memory, MemoryKind, Relation
from habitat.model import replies, shapes
from habitat.model.protocol import Block, Reply, Schema
from habitat.model.replies import Shape, StrippedShape
from habitat.text import clip, quote

_MOST_FACTS = 3
_LONGEST_FACT = 160
_FEWEST_TERMS = 3
_GROUNDED = 0.7
_REPEATS = 0.8
_KINDS = {"event": MemoryKind.EPISODIC, "fact": MemoryKind.SEMANTIC, "habit": MemoryKind.PROCEDURAL}
_RELATIONS = {
    "unrelated": None,
    "later": Relation.TEMPORAL,
    "result": Relation.CAUSAL,
}


class _Fact(StrippedShape):
    sentence: str
    topic: str = ""
    kind: str = "fact"
    relation: str = "unrelated"
    strength: float = 0.5


class _Facts(Shape):
    facts: list[_Fact]


def blocks(entries: Mapping[str, Memory]) -> tuple[Block, ...]:
    lines = (f"{_who(entry)}: {quote(clip(entry.text, 120))}" for entry in entries.values())
    return (Block("entries", ("Notes:", *lines)),)


def schema(entries: Mapping[str, Memory]) -> Schema:
    fact = shapes.record(
        sentence=shapes.text(_LONGEST_FACT, 20),
        topic=shapes.text(24),
        kind=shapes.one_of(_KINDS),
        relation=shapes.one_of(_RELATIONS),
        strength=shapes.COARSE_WEIGHT,
    )
    count = min(len(entries), _MOST_FACTS)
    return shapes.record(facts=shapes.list_of(fact, _MOST_FACTS, fewest=count))


def operations(entries: Mapping[str, Memory], reply: Reply) -> list[dict[str, Any]]:
    made: list[dict[str, Any]] = []
    previous = previous_entry = None
    for number, fact in enumerate(replies.parse(_Facts, reply).facts[:_MOST_FACTS], 1):
        sentence = next(iter(words.sentences(fact.sentence)), "")
        label = _source(sentence, entries) if len(sentence) < _LONGEST_FACT - 2 else None
        if label is None or any(
            words.overlap(sentence, each.get("text", "")) > _REPEATS for each in made
        ):
            previous = None
            continue
        entry, new = entries[label], f"N{number}"
        made.append(
            {
                "op": "add",
                "id": new,
                "entries": [label],
                "text": sentence,
                "kind": _KINDS.get(fact.kind, MemoryKind.SEMANTIC),
                "evidence": "observed" if entry.is_an_act else "thought",
                "entities": [fact.topic] if words.overlap(fact.topic, sentence) == 1 else [],
            }
        )
        relation = _RELATIONS.get(fact.relation)
        # Its word alone is not enough to tie a cause in one entry to an effect in another.
        if previous and relation and (relation != Relation.CAUSAL or label == previous_entry):
            ends = {"tail": previous, "head": new}
            made.append({"op": "link", **ends, "relation": relation, "weight": fact.strength})
        previous, previous_entry = new, label
    return made


def _source(sentence: str, entries: Mapping[str, Memory]) -> str | None:
    """Return the label of the entry that says this, if one does."""
    if len(words.meaningful(sentence)) < _FEWEST_TERMS or traits.of(sentence) & traits.ASKS:
        return None
    share, label, closest = max(
        (words.overlap(sentence, f"{_who(entry)} {part}"), label, part)
        for label, entry in entries.items()
        for part in words.sentences(entry.text)
    )
    return (
        label if share >= _GROUNDED and traits.denies(closest) == traits.denies(sentence) else None
    )


def _who(entry: Memory) -> str:
    return entry.agent if entry.origin == entry.agent else quote(clip(entry.origin, 20))
