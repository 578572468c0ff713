"""A server's schema, as vendors are sent it."""

import re
from random import Random

import pytest
from jsonschema import Draft202012Validator

from habitat.model.replies import InvalidReply
from society.features.mcp.names import with_real_names
from society.features.mcp.offers import offer
from society.features.mcp.portable import Unofferable

NAMES = ["a", "b", "a_b", "a-b", "a.b", "$ref", "type", "title", "名前", "", "9 lives", "x" * 70]
KEYWORDS = {
    *("type", "description", "title", "enum", "properties", "required", "additionalProperties"),
    *("items", "minItems", "maxItems", "minLength", "maxLength", "pattern", "minimum", "maximum"),
}
LEAVES = [
    ({"type": "string", "format": "uri", "maxLength": 100_000, "pattern": r"^\w+$"}, "word"),
    ({"type": ["integer", "null"], "exclusiveMinimum": 0}, 3),
    ({"type": ["integer", "null"]}, None),
    ({"type": "number", "enum": [1, 2.5]}, 1),
    ({"enum": ["", 1, True, None, "on"]}, "on"),
    ({"const": False}, False),
    ({"minimum": 2}, 2.5),
    ({"type": "array"}, [1, "two"]),
    ({"prefixItems": [{"type": "string"}, {"type": "integer"}]}, ["one", 2]),
    ({"type": "object", "additionalProperties": {"type": "integer"}}, {"free": 1}),
    ({"description": "Anything.", "not": {"const": 0}}, {"free": [1]}),
    ({"$ref": "#/$defs/tree"}, {"twigs": [{"twigs": []}]}),
    (True, "anything"),
]
TREE = {"type": "object", "properties": {"twigs": {"items": {"$ref": "#/$defs/tree"}}}}


def offered(schema):
    return offer("pond", "fish", "Fish.", schema)


def check_form(node):
    if "anyOf" in node:
        assert node.keys() <= {"anyOf", "description", "title"}
        assert len(node["anyOf"]) > 1
        for option in node["anyOf"]:
            assert "anyOf" not in option
            check_form(option)
        return
    assert node.keys() <= KEYWORDS
    assert isinstance(node["type"], str)
    assert ("items" in node) == (node["type"] == "array")
    assert "" not in node.get("enum", ())
    assert set(node.get("required", ())) <= set(node.get("properties", ()))
    for name, inner in node.get("properties", {}).items():
        assert re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,63}", name)
        check_form(inner)
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            check_form(node[key])


def check_root(parameters):
    Draft202012Validator.check_schema(parameters)
    assert parameters.keys() <= {"type", "properties", "required", "additionalProperties"}
    assert (parameters["type"], type(parameters["properties"])) == ("object", dict)
    check_form(parameters)


def some_part(random, depth):
    """A schema, and a value that follows it."""
    kind = random.choice(["leaf", "leaf", "object", "array", "choice"]) if depth else "leaf"
    if kind == "leaf":
        return random.choice(LEAVES)
    if kind == "object":
        return some_object(random, depth - 1, NAMES)
    schema, value = some_part(random, depth - 1)
    if kind == "array":
        return {"items": schema}, [value]
    return {"anyOf": [{"type": "null"}, schema]}, value


def some_object(random, depth, names):
    kind = random.choice(["plain", "plain", "allOf", "anyOf", "oneOf"]) if depth else "plain"
    if kind == "plain":
        parts = {name: some_part(random, depth) for name in random.sample(names, 2)}
        schema = {"properties": {name: part[0] for name, part in parts.items()}}
        schema |= random.choice([{}, {"type": "object"}]) | {"required": list(parts)[:1]}
        return schema, {name: part[1] for name, part in parts.items()}
    halves = (names[::2], names[1::2]) if kind == "allOf" else (names, names)
    (one, first), (other, second) = (some_object(random, depth - 1, half) for half in halves)
    return {kind: [one, other]}, first | second if kind == "allOf" else second


def titles(node):
    """The offered name of each renamed property, by its real name."""
    if isinstance(node, dict):
        yield from ((v["title"], k) for k, v in node.items() if is_renamed(v))
    for inner in node.values() if isinstance(node, dict) else node:
        if isinstance(inner, dict | list):
            yield from titles(inner)


def is_renamed(node):
    return isinstance(node, dict) and isinstance(node.get("title"), str)


def renamed(value, names):
    if isinstance(value, dict):
        return {names.get(key, key): renamed(inner, names) for key, inner in value.items()}
    return [renamed(item, names) for item in value] if isinstance(value, list) else value


def test_any_schema_becomes_one_that_all_vendors_take():
    """And a call that the server would take can still be made, and reaches it unchanged."""
    for seed in range(150):
        schema, value = some_object(Random(seed), 2, NAMES)
        parameters = offered(schema | {"$defs": {"tree": TREE}}).parameters
        check_root(parameters)
        said = renamed(value, dict(titles(parameters)))
        Draft202012Validator(parameters).validate(said)
        assert with_real_names(said, [parameters]) == value, seed


def junk(random, depth):
    if not depth or random.random() < 0.3:
        return random.choice(
            [None, True, False, 0, -1.5, "", "#", "object", "array", [], {}, ["a"]]
        )
    if random.random() < 0.25:
        return [junk(random, depth - 1) for _ in range(2)]
    keys = sorted(KEYWORDS | {"anyOf", "oneOf", "allOf", "$ref", "const", "prefixItems"})
    return {key: junk(random, depth - 1) for key in random.sample(keys, 2)}


def test_a_malformed_schema_is_mended_or_refused_with_a_reason():
    outcomes = []
    for seed in range(400):
        try:
            parameters = offered({"properties": {"a": junk(Random(seed), 3)}}).parameters
        except Unofferable as why:
            outcomes.append(str(why))
        else:
            check_root(parameters)
            outcomes.append("offered")
    assert {"offered", "its schema is malformed"} <= set(outcomes)


def test_alternatives_at_the_root_become_one_object_and_a_sentence():
    def way(by, **more):
        return {"properties": {"by": {"const": by}, **more}, "required": ["by", *more]}

    spec = offered(
        {"oneOf": [way("id", id={"type": "integer"}), way("name", name={"minLength": 1})]}
    )
    assert (
        spec.description == 'Fish. Give at least one of these sets: by="id", id; by="name", name.'
    )
    assert spec.parameters == {
        "type": "object",
        "properties": {
            "by": {"type": "string", "enum": ["id", "name"]},
            "id": {"type": "integer"},
            "name": {"type": "string", "minLength": 1},
        },
        "required": ["by"],
    }


def test_a_long_list_of_titled_choices_is_one_enum():
    choices = [{"const": f"c{n}", "title": f"Country {n}"} for n in range(200)]
    [land] = offered({"properties": {"land": {"oneOf": choices}}}).parameters["properties"].values()
    assert land == {"type": "string", "enum": [choice["const"] for choice in choices]}


def test_only_a_renamed_property_is_named_back_and_never_over_another():
    parameters = offered({"properties": {"$top": {}, "tags": {"type": "object"}}}).parameters
    said = {"top": 1, "tags": {"top": 2}}
    assert with_real_names(said, [parameters]) == {"$top": 1, "tags": {"top": 2}}
    with pytest.raises(InvalidReply, match="twice"):
        with_real_names({"top": 1, "$top": 2}, [parameters])


def test_a_secret_in_a_name_is_removed_before_the_name_is_changed():
    schema = {"properties": {"open-sesame": {"default": "open-sesame"}}}
    spec = offer("pond", "fish", "", schema, lambda text: text.replace("open-sesame", "[secret]"))
    assert "sesame" not in str(spec)


def test_an_empty_list_stands_for_no_properties():
    """PHP writes an empty map so."""
    assert offered({"properties": []}).parameters == {"type": "object", "properties": {}}
