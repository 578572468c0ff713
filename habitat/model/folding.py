"""Tools that are seldom used, folded into one: a line for each in place of its schema.

    use_tool: Call one of these. …
    give(to: Ada|Bo, usd: number): Give money to another agent.

A line takes about half the tokens, and a call still takes one step. It is checked as any other is.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from habitat.text import to_json

NAME = "use_tool"
PARAMETERS = {
    "type": "object",
    "properties": {
        "name": {"type": "string"},
        "arguments": {"type": "object", "additionalProperties": True},
    },
    "required": ["name", "arguments"],
}
FEWEST = 2
"""One tool's schema is no longer than this one's."""
_OPENING = "Call one of these. ? means optional, and <= counts characters."
_PLAIN = ("string", "number", "integer", "boolean")


def description(signatures: Sequence[str]) -> str:
    return "\n".join((_OPENING, *signatures))


def signature(name: str, about: str, parameters: Mapping[str, Any]) -> str:
    """Return a tool's line. An argument that is a list or a record keeps its schema."""
    arguments, glosses = [], []
    for key, schema in parameters["properties"].items():
        argument = key if key in parameters.get("required", ()) else f"{key}?"
        if "enum" in schema:
            argument += f": {'|'.join(map(str, schema['enum']))}"
        elif schema.get("type") not in _PLAIN:
            argument += f": {to_json({k: v for k, v in schema.items() if k != 'description'})}"
        elif schema["type"] != "string":
            argument += f": {schema['type']}"
        elif "maxLength" in schema:
            argument += f"<={schema['maxLength']}"
        arguments.append(argument)
        if gloss := schema.get("description"):
            glosses.append(f"{key}: {gloss}")
    return " ".join((f"{name}({', '.join(arguments)}): {about}", *glosses))
