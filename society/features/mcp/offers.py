"""A server's tool as a model is offered it."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from habitat.agent.outside_tools import offered_name
from habitat.model.protocol import Schema, ToolSpec
from habitat.text import clip, storable, to_json
from society.features.mcp.names import with_plain_names
from society.features.mcp.portable import Unofferable, check_size, portable

_DESCRIPTION_TOKENS = 300
_MOST_PARTS = 500
_DEEPEST = 12
_HOLD_SCHEMAS = ("items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf")


def offer(
    server: str, tool: str, description: str, schema: Schema, scrub: Callable[[str], str] = str
) -> ToolSpec:
    """Raises Unofferable. A default in a schema may be a server's own token, hence `scrub`."""
    name = offered_name(server, tool)
    if scrub(name) != name or scrub(tool) != tool:
        raise Unofferable("its name holds a secret")
    try:
        schema = json.loads(scrub(to_json(schema)))
        parameters = portable(_inlined(schema, schema, (), iter(range(_MOST_PARTS))))
        check_size(with_plain_names(parameters))
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
        raise Unofferable("its schema is malformed") from None
    # Some servers show a model no description at the root of the schema.
    words = (
        clip(scrub(storable(description)), _DESCRIPTION_TOKENS),
        parameters.pop("description", ""),
    )
    return ToolSpec(name, " ".join(" ".join(words).split()) or tool, parameters)


def _inlined(schema: Any, root: Schema, within: tuple[str, ...], parts: Iterator[int]) -> Any:
    """With no `$ref`. Where a schema holds itself, the inner one keeps only its type."""
    if isinstance(schema, list):
        return [_inlined(each, root, within, parts) for each in schema]
    if not isinstance(schema, Mapping):
        return schema is not False
    if next(parts, None) is None or len(within) > _DEEPEST:
        raise Unofferable(f"its schema has over {_MOST_PARTS} parts or {_DEEPEST} levels")
    node, deeper = dict(schema), (*within, "")
    reference = node.pop("$ref", None)
    for key in node.keys() & _HOLD_SCHEMAS:
        node[key] = _inlined(node[key], root, within if key == "allOf" else deeper, parts)
    if "properties" in node:
        given = (node["properties"] or {}).items()
        node["properties"] = {name: _inlined(inner, root, deeper, parts) for name, inner in given}
    if reference:
        target = _target(reference, root)
        if reference in within:
            target = {"type": target["type"]} if "type" in target else {}
        found = _inlined(target, root, (*within, reference), parts)
        node["allOf"] = [found, *node.get("allOf", ())]
    return node


def _target(reference: str, root: Schema) -> Schema:
    start, *steps = reference.split("/")
    found: Any = root if start == "#" else None  # Nothing is fetched from elsewhere.
    for step in steps:
        key = unquote(step).replace("~1", "/").replace("~0", "~")
        found = found[int(key) if isinstance(found, list) else key]
    if not isinstance(found, Mapping):
        raise TypeError(reference)
    return found
