"""JSON Schema in each provider's dialect."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from habitat.model.protocol import Schema
from habitat.model.shapes import option_for, with_children
from habitat.text import to_json

_STRUCTURE = frozenset(
    {"type", "description", "enum", "properties", "required", "items", "anyOf"}
    | {"additionalProperties"}
)
_RANGE = frozenset({"minimum", "maximum"})
_COUNTS = _RANGE | {"minItems", "maxItems"}
_LENGTHS = frozenset({"minLength", "maxLength"})
MOST_REPEATS = 1_999
"""llama.cpp, and so Ollama, refuses a grammar that counts further."""


@dataclass(frozen=True)
class Dialect:
    bounds: frozenset[str] = frozenset()
    """The limits that it enforces. The others are told to the model, in the description."""
    all_required: bool = False
    """An optional property must be spelt as a required one that may be null."""
    closes_maps: bool = True
    """If not, an object that names no property may have any."""

    def rewrite(self, schema: Schema) -> dict[str, Any]:
        node = with_children(schema, self.rewrite)
        if "const" in node:
            node["enum"] = [node.pop("const")]
        if "type" not in node and all(isinstance(v, str) for v in node.get("enum", [0])):
            node["type"] = "string"
        others = sorted(node.keys() - _STRUCTURE)
        told = {key: node.pop(key) for key in others if not self._enforces(key, node[key])}
        told.pop("title", None)
        _tell(node, told)
        if node.get("type") == "object" and (self.closes_maps or node.get("properties")):
            self._close(node)
        return node

    def _enforces(self, bound: str, value: object) -> bool:
        if bound == "minItems" and value in (0, 1):
            return True
        is_far = bound not in _RANGE and isinstance(value, int) and value > MOST_REPEATS
        return bound in self.bounds and not is_far

    def _close(self, node: dict[str, Any]) -> None:
        node["additionalProperties"] = False
        properties = node.setdefault("properties", {})
        if self.all_required:
            for name in properties.keys() - set(node.get("required", ())):
                properties[name] = {"anyOf": [properties[name], {"type": "null"}]}
            node["required"] = list(properties)


ANTHROPIC = Dialect()
GEMINI = Dialect(_RANGE)
"""It unrolls a bounded array, and refuses a schema that then passes an unpublished size."""
OPENAI = Dialect(_COUNTS | {"pattern"}, all_required=True)
COMPATIBLE = Dialect(_COUNTS | _LENGTHS, all_required=True)
GRAMMAR = Dialect(_COUNTS | _LENGTHS, closes_maps=False)
"""For an open server, with no strict mode."""


def without_counts(schema: Schema) -> dict[str, Any]:
    """A tool's schema with the sizes of its arrays only told, as in the dialect of Gemini."""
    node = with_children(schema, without_counts)
    _tell(node, {key: node.pop(key) for key in ("minItems", "maxItems") if key in node})
    return node


def _tell(node: dict[str, Any], limits: Mapping[str, Any]) -> None:
    if limits:
        node["description"] = f"{node.get('description', '')} {to_json(limits)}".strip()


def without_nulls(value: Any, schema: Schema) -> Any:
    """Undo `all_required`: leave out each optional property that came as null."""
    schema = option_for(value, schema)
    if isinstance(value, list):
        return [without_nulls(item, schema.get("items", {})) for item in value]
    if not isinstance(value, dict) or "properties" not in schema:
        return value
    return {
        name: without_nulls(inner, schema["properties"].get(name, {}))
        for name, inner in value.items()
        if inner is not None or name in schema.get("required", ())
    }
