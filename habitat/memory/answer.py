"""The keeper's answer: its schema, and the operations that can be read from it.

There is one list for each operation, every field is required, and no list has a greatest length.
Anthropic's grammar doubles with each optional field and Gemini's grows with each bound on a list,
and both refuse a schema past a size that they do not publish. So the bounds are applied here.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict

from habitat import replies, shapes
from habitat.memory.graph import Evidence
from habitat.memory.operations import KINDS, RELATIONS, Operation
from habitat.model import Reply, Schema
from habitat.replies import InvalidReply

LISTS = {"adds": "add", "supersedes": "supersede", "merges": "merge", "links": "link"}
MOST_OF_EACH = 50

_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_EVIDENCE = shapes.one_of([*Evidence, "thought"])
_BELIEF: dict[str, Any] = {
    "id": _TEXT,
    "entries": _TEXTS,
    "text": _TEXT,
    "kind": shapes.one_of(KINDS),
    "evidence": _EVIDENCE,
    "entities": _TEXTS,
}
_ITEMS = {
    "add": shapes.record(**_BELIEF),
    "supersede": shapes.record(
        belief=_TEXT, was=shapes.one_of(["mistaken", "superseded"]), **_BELIEF
    ),
    "merge": shapes.record(belief=_TEXT, entries=_TEXTS, evidence=_EVIDENCE),
    "link": shapes.record(
        tail=_TEXT,
        head=_TEXT,
        relation=shapes.one_of(RELATIONS),
        weight={"type": "number"},
        entries=_TEXTS,
    ),
}
SCHEMA: Schema = shapes.record(
    **{name: {"type": "array", "items": _ITEMS[op]} for name, op in LISTS.items()}
)


class _Anything(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)


def written(reply: Reply) -> list[dict[str, Any]]:
    """Each item of each list, with the `op` that its list stands for."""
    lists = replies.parse(_Anything, reply).model_extra or {}
    if lists and lists.keys().isdisjoint(LISTS):
        raise InvalidReply(f"Answer with the lists {', '.join(LISTS)}.")
    found = []
    for name, op in LISTS.items():
        items = lists.get(name) or []
        for item in items[:MOST_OF_EACH] if isinstance(items, list) else [items]:
            found.append({**(item if isinstance(item, dict) else {}), "op": op})
    return found


def in_lists(operations: Iterable[Mapping[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    """The answer that `written` would read these operations from, with every field filled in."""
    lists: dict[str, list[dict[str, Any]]] = {op: [] for op in _ITEMS}
    for each in operations:
        whole = {**dict(Operation(op=each["op"])), **each}
        lists[each["op"]].append({name: whole[name] for name in _ITEMS[each["op"]]["properties"]})
    return {name: lists[op] for name, op in LISTS.items()}
