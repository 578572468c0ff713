"""Any JSON Schema without references, rewritten in the part of the language that all vendors take.

The root is one object. Every other part has one `type`, or is an `anyOf` of such parts, and every
array has `items`. The result may allow more than the original: the server still judges each call.
"""

import re
from collections.abc import Iterable, Mapping
from functools import reduce
from itertools import islice, product
from typing import Any

from habitat.model.protocol import Schema
from habitat.text import to_json

Node = dict[str, Any]

MAX_SCHEMA_BYTES = 16_000

_MOST_ALTERNATIVES = 64
_TYPES = {
    "null": type(None),
    "boolean": bool,
    "integer": int,
    "number": float,
    "string": str,
    "array": list,
    "object": dict,
}
_LIMITS = {
    "string": ("minLength", "maxLength", "pattern", "format"),
    "number": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    "array": ("minItems", "maxItems", "uniqueItems"),
    "object": ("minProperties", "maxProperties", "dependentRequired"),
}
_PARTS = {
    "array": ("items", "prefixItems"),
    "object": ("properties", "required", "additionalProperties", "patternProperties"),
}
# Servers unroll a count into their grammar, and refuse one that is too large.
_MOST_COUNTED = {"minLength": 1_000, "maxLength": 1_000, "minItems": 8, "maxItems": 8}
_PLAIN_PATTERN = re.compile(r"\^(?!.*\(\?)[A-Za-z0-9_ ()\[\]{}|?*+,:-]+\$")
_ITEM_TYPES = ("string", "number", "boolean", "object")


class Unofferable(Exception):
    """The message says why."""


def portable(schema: Schema) -> Node:
    objects = _alternatives({"allOf": [{"type": "object"}, schema]})
    if not objects:
        raise Unofferable("its schema does not describe an object of arguments")
    return {"properties": {}} | _typed(_merged(objects), "object")


def check_size(schema: object) -> None:
    if len(to_json(schema).encode()) > MAX_SCHEMA_BYTES:
        raise Unofferable(f"its schema is larger than the limit of {MAX_SCHEMA_BYTES:,} bytes")


def _part(schema: object) -> Node:
    found = _distinct(_alternatives(schema))
    if len(found) > 1 and isinstance(schema, Mapping) and "properties" in schema:
        # One object with conditions on it, which would be repeated in each alternative.
        objects = [each for each in found if _types(each) == ["object"]]
        others = [each for each in found if each not in objects]
        found = [_merged(objects), *others] if objects else others
    options = _united([_typed(each, kind) for each in found or [{}] for kind in _types(each)])
    if len(options) == 1:
        return options[0]
    check_size([_without(o, "description") for o in options])  # Nested alternatives multiply.
    said = {option.get("description") for option in options}
    if len(said) == 1 and (shared := said.pop()):
        return {"anyOf": [_without(o, "description") for o in options], "description": shared}
    return {"anyOf": options}


def _alternatives(schema: object) -> list[Node]:
    """Schemas with no allOf, anyOf or oneOf at their top. A valid value follows one of them."""
    if not isinstance(schema, Mapping):
        return [] if schema is False else [{}]
    own = _without(schema, "allOf", "anyOf", "oneOf", "const", "nullable")
    if "const" in schema:
        own["enum"] = [schema["const"]]
    if "type" in own:
        named = own.pop("type")
        named = [*(named if isinstance(named, list) else [named])]
        named += ["null"] if schema.get("nullable") is True else []
        if known := [kind for kind in _TYPES if kind in named]:
            own["type"] = known
    factors = [_alternatives(each) for each in schema.get("allOf", ())]
    for key in ("anyOf", "oneOf"):
        if schema.get(key):
            factors.append([inner for each in schema[key] for inner in _alternatives(each)])
    ways = list(islice(product(*factors, [own]), _MOST_ALTERNATIVES + 1))
    if len(ways) > _MOST_ALTERNATIVES:
        if len(factors) == 1 and all("enum" in each for each in factors[0]):  # Titled choices.
            return [own | {"enum": [value for each in factors[0] for value in each["enum"]]}]
        raise Unofferable(f"its schema has a part with over {_MOST_ALTERNATIVES} alternatives")
    return [whole for way in ways if _types(whole := reduce(_both, way))]


def _both(one: Node, other: Node) -> Node:
    """What follows both. Of two limits of one kind the second is kept, which may allow more."""
    both = one | other
    if "type" in one and "type" in other:
        both["type"] = [k for k in _TYPES if _allows(one["type"], k) and _allows(other["type"], k)]
    if "required" in both:
        both["required"] = _distinct([*_required(one), *_required(other)])
    if "properties" in one and "properties" in other:
        ones, others = one["properties"], other["properties"]
        shared = {name: {"allOf": [ones[name], others[name]]} for name in ones if name in others}
        both["properties"] = ones | others | shared
    if (
        "items" in one
        and "items" in other
        and list not in map(type, (one["items"], other["items"]))
    ):
        both["items"] = {"allOf": [one["items"], other["items"]]}
    return both


def _merged(objects: list[Node]) -> Node:
    """One object with the properties of them all, which says in words how they go together."""
    if len(objects) == 1:
        return objects[0]
    variants: dict[str, list[object]] = {}
    for each in objects:
        for name, inner in each.get("properties", {}).items():
            variants.setdefault(name, []).append(inner)
    needs = [_required(each) for each in objects]
    said = _distinct(_description(each) for each in objects)
    if len(_distinct(map(set, needs))) > 1:
        ways = (_way(each) for each in objects)
        said.append(f"Give at least one of these sets: {'; '.join(_distinct(ways))}.")
    merged = {
        "type": ["object"],
        "description": " ".join(filter(None, said)),
        "properties": {name: {"anyOf": _distinct(inner)} for name, inner in variants.items()},
        "required": [name for name in needs[0] if all(name in need for need in needs)],
    }
    extras = [each.get("additionalProperties") for each in objects]
    if any(extras) or any("patternProperties" in each for each in objects):
        return merged | {"additionalProperties": True}
    return merged | ({"additionalProperties": False} if set(map(str, extras)) == {"False"} else {})


def _way(node: Node) -> str:
    """The properties that an alternative needs, with the value of each that has only one."""
    words = []
    for name in _required(node):
        match _alternatives(node.get("properties", {}).get(name)):
            case [{"enum": [value]}]:
                words.append(f"{name}={to_json(value)}")
            case _:
                words.append(name)
    return ", ".join(words) or "nothing"


def _types(node: Node) -> list[str]:
    """The types that a value may have: as stated, or else as the other keywords suggest."""
    stated = node.get("type")
    if node.get("enum"):
        found = [
            kind for kind in _TYPES if _choices(node, kind) and _allows(stated or _TYPES, kind)
        ]
    elif stated is None:
        found = [k for k in _LIMITS if node.keys() & {*_LIMITS[k], *_PARTS.get(k, ())}]
        return found or [*_ITEM_TYPES, "array"]
    else:
        found = stated
    found = [] if stated == [] else found or stated or []
    return [kind for kind in found if kind != "integer" or "number" not in found]


def _typed(node: Node, kind: str) -> Node:
    """The node for values of one type. A limit that some vendor refuses is told in words."""
    typed: Node = {"type": kind}
    told: Node = {}
    if choices := _choices(node, kind):
        is_plain = kind in ("string", "integer", "number") and "" not in choices
        if kind != "null":
            (typed if is_plain else told)["enum"] = choices
    for key in _LIMITS.get("number" if kind == "integer" else kind, ()):
        if key in node:
            (typed if _is_safe(key, node[key]) else told)[key] = node[key]
    if node.get("default") is not None:
        told["default"] = node["default"]
    if kind == "array":
        typed["items"] = _items(node)
    elif kind == "object":
        typed |= _members(node)
    said = f"{_description(node)} {to_json(told) if told else ''}".strip()
    return typed | ({"description": said} if said else {})


def _items(node: Node) -> Node:
    given = node.get("items", [])
    listed = [*node.get("prefixItems", ()), *(given if isinstance(given, list) else [given])]
    found = [inner for each in listed for inner in _alternatives(each)] or [{}]
    # An item that may be anything is not offered as an array, or this would never end.
    hints = {"type", "enum"}.union(*_LIMITS.values(), *_PARTS.values())
    for each in found:
        if not any(each.get(key) not in (None, []) for key in hints):
            each["type"] = list(_ITEM_TYPES)
    return _part({"anyOf": found})


def _members(node: Node) -> Node:
    members: Node = {}
    required = _required(node)
    allowed = {n: inner for n, inner in node.get("properties", {}).items() if _alternatives(inner)}
    if properties := allowed | {name: True for name in required if name not in allowed}:
        members["properties"] = {name: _part(inner) for name, inner in properties.items()}
    if required:
        members["required"] = required
    extra = True if "patternProperties" in node else node.get("additionalProperties")
    if extra is not None:
        members["additionalProperties"] = (
            _part(extra) if extra and extra is not True else extra is not False
        )
    return members


def _united(options: list[Node]) -> list[Node]:
    """Without repeats, and with choices that differ in nothing else made into one list."""
    united: list[Node] = []
    for option in _distinct(options):
        rest = _without(option, "enum")
        twin = next((u for u in united if "enum" in u and _without(u, "enum") == rest), None)
        if twin and "enum" in option:
            twin["enum"] = _distinct([*twin["enum"], *option["enum"]])
        else:
            united.append(option)
    return united


def _is_safe(key: str, value: Any) -> bool:
    if key in _MOST_COUNTED:
        return type(value) is int and 0 <= value <= _MOST_COUNTED[key]
    if key == "pattern":
        try:
            return bool(_PLAIN_PATTERN.fullmatch(value) and re.compile(value))
        except (re.error, TypeError, OverflowError):
            return False
    return key in ("minimum", "maximum") and type(value) in (int, float) and abs(value) < 2**31


def _choices(node: Node, kind: str) -> list[Any]:
    kinds = (int, float) if kind == "number" and float in map(type, node.get("enum", ())) else ()
    return _distinct(v for v in node.get("enum", ()) if type(v) in (_TYPES[kind], *kinds))


def _allows(kinds: Iterable[str], kind: str) -> bool:
    return kind in kinds or (kind == "integer" and "number" in kinds)


def _required(node: Node) -> list[str]:
    required = node.get("required", [])
    if isinstance(required, bool):  # Draft 3 put it on the property, and some servers still do.
        return []
    if not (isinstance(required, list) and all(isinstance(name, str) for name in required)):
        raise TypeError(required)
    return _distinct(required)


def _description(node: Node) -> str:
    said = node.get("description")
    return said if isinstance(said, str) else ""


def _without(node: Mapping[str, Any], *keys: str) -> Node:
    return {key: value for key, value in node.items() if key not in keys}


def _distinct(values: Iterable[Any]) -> list[Any]:
    found: list[Any] = []
    for value in values:
        if value not in found:
            found.append(value)
    return found
