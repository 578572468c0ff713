"""Short ways to write the JSON Schemas of what a model is asked for."""

from collections.abc import Iterable
from typing import Any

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
