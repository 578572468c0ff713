"""Short ways to write the JSON Schemas of a world's tools."""

from collections.abc import Iterable, Mapping
from typing import Any


def object_of(properties: Mapping[str, Any], *required: str) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(required)}


def one_of(names: Iterable[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(names)}
