"""Property names that a vendor would refuse, changed for the model and changed back for the server.

A renamed property has its real name as its `title`, and no other part of an offer has a title.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import Any

from habitat.model.protocol import Schema
from habitat.model.replies import InvalidReply

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")
_LONGEST_STEM = 58


def with_plain_names(schema: dict[str, Any]) -> dict[str, Any]:
    """Rename in place, in a schema that `portable` made."""
    objects = [node for node in _nodes(schema) if "properties" in node]
    real = dict.fromkeys(name for node in objects for name in node["properties"])
    offered = {name: name for name in real if _PLAIN.fullmatch(name)}
    for name in [name for name in real if name not in offered]:
        stem = re.sub(r"[^A-Za-z0-9_]+", "_", name).strip("_")[:_LONGEST_STEM] or "field"
        stem = f"_{stem}" if stem[0].isdigit() else stem
        tries = chain([stem], (f"{stem}_{number}" for number in count(2)))
        offered[name] = next(each for each in tries if each not in offered.values())
    for node in objects:
        for name, inner in node["properties"].items():
            if offered[name] != name:
                inner["title"] = name
        node["properties"] = {offered[name]: inner for name, inner in node["properties"].items()}
        if "required" in node:
            node["required"] = [offered[name] for name in node["required"]]
    return schema


def with_real_names(value: Any, schemas: Sequence[Schema]) -> Any:
    """The value, which follows one of the offered schemas, as the server knows it."""
    options = [option for schema in schemas for option in schema.get("anyOf", [schema])]
    if options and isinstance(value, list):
        items = [option["items"] for option in options if "items" in option]
        return [with_real_names(item, items) for item in value]
    if not options or not isinstance(value, dict):
        return value
    extras = [extra for o in options if isinstance(extra := o.get("additionalProperties"), dict)]
    restored = {}
    for name, inner in value.items():
        named = [o["properties"][name] for o in options if name in o.get("properties", ())]
        real = named[0].get("title", name) if named else name
        if real in restored:
            raise InvalidReply(f"They give {real!r} twice, under two names.")
        restored[real] = with_real_names(inner, named or extras)
    return restored


def _nodes(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield node
    parts = (node.get("items"), node.get("additionalProperties"), *node.get("anyOf", ()))
    for inner in (*parts, *node.get("properties", {}).values()):
        if isinstance(inner, dict):
            yield from _nodes(inner)
