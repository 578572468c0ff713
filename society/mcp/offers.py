"""A server's tool as a model is offered it."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from typing import Any

from habitat.model import Schema, ToolSpec
from habitat.text import clip, storable, to_json
from society.models.schemas import with_children

MAX_SCHEMA_BYTES = 16_000

_LONGEST_NAME = 64
_DESCRIPTION_TOKENS = 300
_MOST_PARTS = 500
_DEEPEST = 12
_OF_NO_USE = ("$schema", "$id", "$defs", "definitions", "title", "discriminator")


class Unofferable(Exception):
    """The message says why."""


def offer(server: str, tool: str, description: str, schema: Schema) -> ToolSpec:
    try:
        parameters = _inlined(schema, schema, (), iter(range(_MOST_PARTS)))
        size = len(to_json(parameters).encode())
        required = parameters.get("required", [])
        if not (isinstance(required, list) and all(isinstance(name, str) for name in required)):
            raise TypeError(required)
    except (LookupError, TypeError, AttributeError, ValueError):
        raise Unofferable("its schema is malformed") from None
    if size > MAX_SCHEMA_BYTES:
        raise Unofferable(f"its schema is larger than the limit of {MAX_SCHEMA_BYTES:,} bytes")
    said = clip(" ".join(storable(description).split()), _DESCRIPTION_TOKENS)
    parameters = {"properties": {}} | parameters | {"type": "object"}
    return ToolSpec(offered_name(server, tool), said or tool, parameters)


def offered_name(server: str, tool: str) -> str:
    """Distinct from every other tool's, and within what all vendors allow."""
    name = f"{server}__{tool}"
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    if plain == name and len(name) <= _LONGEST_NAME:
        return name
    mark = hashlib.sha256(storable(name).encode()).hexdigest()[:6]
    return f"{plain[: _LONGEST_NAME - 7]}_{mark}"


def _inlined(
    schema: Schema, root: Schema, within: tuple[str, ...], parts: Iterator[int]
) -> dict[str, Any]:
    """With no `$ref`. Where a schema holds itself, the inner one allows anything."""
    if next(parts, None) is None or len(within) > _DEEPEST:
        raise Unofferable(f"its schema has over {_MOST_PARTS} parts or {_DEEPEST} levels")
    node = {key: value for key, value in schema.items() if key not in _OF_NO_USE}
    if len(node.get("allOf", ())) == 1:
        return _inlined(node.pop("allOf")[0] | node, root, within, parts)
    if reference := node.pop("$ref", None):
        if reference in within:
            return {}
        return _inlined({**_target(reference, root), **node}, root, (*within, reference), parts)
    inlined = with_children(node, lambda inner: _inlined(inner, root, (*within, ""), parts))
    # Keywords that we do not walk are left to the server, if they hold a reference.
    return {key: value for key, value in inlined.items() if '"$ref":' not in to_json(value)}


def _target(reference: str, root: Schema) -> Schema:
    start, *steps = reference.split("/")
    found: Any = root if start == "#" else None  # Nothing is fetched from elsewhere.
    for step in steps:
        found = found[int(step) if isinstance(found, list) else step.replace("~1", "/")]
    if not isinstance(found, Mapping):
        raise TypeError(reference)
    return found
