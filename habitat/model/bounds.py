"""Limits on a schema that make a small model stop in time, and repair of what they cut."""

import re
from typing import Any

from habitat.model.protocol import Schema
from habitat.model.shapes import option_for, with_children
from habitat.text import to_json

_LETTERS_PER_TOKEN = 4
_SHORTEST, _LONGEST = 24, 1_500  # llama.cpp refuses a grammar that counts to 2,000.
_ROOM_FOR_A_SENTENCE = 100
_MOST_ITEMS = 8
_KEPT = {"type", "enum", "const", "properties", "required", "items", "anyOf", "minimum", "maximum"}
_FINITE_PATTERN = re.compile(r"\^(?!.*(\(\?|,\}))[\w ()\[\]{}|?,:-]+\$")
_SENTENCE_END = re.compile(r"""(?<!\b\d)[.!?…]["'”’)]*(?=\s|$)|[。！？]""")


def bounded(schema: Schema, tokens: int) -> dict[str, Any]:
    """Return the schema with its sizes limited, so the longest reply is about `tokens`."""
    for items in range(_MOST_ITEMS, 0, -1):
        if _tokens(_limited(schema, _ROOM_FOR_A_SENTENCE, items)) <= tokens:
            break
    fits, too_long = _SHORTEST, _LONGEST + 1
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        if _tokens(_limited(schema, middle, items)) <= tokens:
            fits = middle
        else:
            too_long = middle
    return _limited(schema, fits, items)


def _limited(schema: Schema, letters: int, items: int) -> dict[str, Any]:
    if isinstance(kinds := schema.get("type"), list):
        return {"anyOf": [_limited({**schema, "type": kind}, letters, items) for kind in kinds]}
    full = with_children(schema, lambda inner: _limited(inner, letters, items))
    node = {key: value for key, value in full.items() if key in _KEPT}
    if node.keys() & {"enum", "const", "anyOf"}:
        return node
    match node.setdefault("type", "object" if "properties" in node else "string"):
        case "string":
            node["maxLength"] = min(schema.get("maxLength", letters), letters)
            if least := schema.get("minLength"):
                node["minLength"], node["maxLength"] = least, max(least, node["maxLength"])
            if _FINITE_PATTERN.fullmatch(schema.get("pattern", "")):
                node["pattern"] = schema["pattern"]  # In a grammar it takes maxLength's place.
        case "array":
            node.setdefault("items", _limited({}, letters, items))
            node["minItems"] = schema.get("minItems", 0)
            node["maxItems"] = max(node["minItems"], min(schema.get("maxItems", items), items))
        case "object":
            node.setdefault("properties", {})
            node["additionalProperties"] = False
    return node


def _tokens(schema: Schema) -> int:
    if "anyOf" in schema:
        return max((_tokens(option) for option in schema["anyOf"]), default=0)
    if "enum" in schema or "const" in schema:
        return max(len(to_json(v)) for v in schema.get("enum") or [schema.get("const")]) // 2 + 1
    match schema["type"]:
        case "string":
            return int(schema["maxLength"]) // _LETTERS_PER_TOKEN + 2
        case "array":
            return int(schema["maxItems"]) * (_tokens(schema["items"]) + 2) + 2
        case "object":
            properties = schema["properties"].items()
            return sum(len(name) // 3 + 4 + _tokens(inner) for name, inner in properties) + 3
    return 6


def mended(value: Any, schema: Schema) -> Any:
    """Return the value with each string that hit its limit cut to a whole sentence or word."""
    schema = option_for(value, schema)
    if isinstance(value, dict):
        properties = schema.get("properties", {})
        return {name: mended(inner, properties.get(name, {})) for name, inner in value.items()}
    if isinstance(value, list):
        return [mended(item, schema.get("items", {})) for item in value]
    if isinstance(value, str) and "pattern" not in schema:
        limit = schema.get("maxLength")
        if limit is not None and len(value) >= limit >= _SHORTEST:
            return whole(value[:limit])
        if limit is not None and " " in value and "\n" not in value:
            return value.removesuffix(",")  # The token `,"` closes a string where `",` was meant.
    return value


def whole(text: str) -> str:
    """Return the text up to its last whole sentence, or else word."""
    if ends := [found.end() for found in _SENTENCE_END.finditer(text)]:
        return text[: ends[-1]]
    words, space, _ = text.rpartition(" ")
    return f"{words.rstrip(' ,;:')}…" if space else text
