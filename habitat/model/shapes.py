"""Short ways to write the JSON Schemas of what a model is asked for."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from habitat.model.protocol import Schema

WEIGHT = {"type": "number", "minimum": 0, "maximum": 1}
COARSE_WEIGHT = {"type": "number", "enum": [0.1, 0.3, 0.5, 0.7, 0.9]}
"""For a small model, which writes nonsense where it is free to."""


def record(*, optional: Iterable[str] = (), **properties: Any) -> dict[str, Any]:
    required = [name for name in properties if name not in optional]
    shape = {"properties": properties, "required": required, "additionalProperties": False}
    return {"type": "object", **shape}


def list_of(items: dict[str, Any], most: int, fewest: int = 0) -> dict[str, Any]:
    return {"type": "array", "items": items, "minItems": fewest, "maxItems": most}


def one_of(choices: Iterable[str]) -> dict[str, Any]:
    return {"type": "string", "enum": [str(choice) for choice in choices]}


def text(longest: int, shortest: int = 1) -> dict[str, Any]:
    return {"type": "string", "minLength": shortest, "maxLength": longest}


def with_children(schema: Schema, change: Callable[[Schema], Any]) -> dict[str, Any]:
    """A copy with each schema directly inside it changed, and oneOf spelt anyOf."""

    def changed(child: object) -> Any:
        return change(child if isinstance(child, Mapping) else {})

    node = dict(schema)
    if "properties" in node:
        node["properties"] = {name: changed(inner) for name, inner in node["properties"].items()}
    if "items" in node:
        node["items"] = changed(node["items"])
    for choice in ("oneOf", "anyOf"):
        if choice in node:
            node["anyOf"] = [changed(option) for option in node.pop(choice)]
    return node


def option_for(value: object, schema: Schema) -> Schema:
    """The branch of an anyOf that the value seems to follow."""
    for option in schema.get("anyOf") or schema.get("oneOf") or ():
        if _resembles(value, inner := option_for(value, option)):
            return inner
    return schema


def _resembles(value: object, schema: Schema) -> bool:
    if "const" in schema or "enum" in schema:
        return value in schema.get("enum", [schema.get("const")])
    if isinstance(value, dict):
        properties = schema.get("properties", {})
        return value.keys() <= properties.keys() and all(
            _resembles(value[name], properties[name])
            for name in value
            if "const" in properties[name]
        )
    kinds: dict[object, type] = {"string": str, "array": list}
    return type(value) is kinds.get(str(schema.get("type")))
