"""Tool calls for a model whose server takes no tools: they are described, and written as JSON.

    {"journal": "…", "calls": [{"name": "note", "arguments": {"to": "Bo", "text": "…"}}]}

The closing tool's arguments are at the top, and are required until it has been called, since a weak
model that may put it off always does. The wake keeps that call while it waits for other results.
The reply is read like any other that has its calls in its text. `small.py` is for models that also
need a short prompt.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from habitat.model.protocol import Block, Reply, Request, Schema, ToolSpec, Turn
from habitat.text import to_json
from society.models.schemas import GRAMMAR, MOST_REPEATS

_CALLS = "calls"
_MOST_CALLS = 6
_SHORTEST_ENTRY = 10
_SAID_OTHERWISE = ("type", "description", "minLength")
_LIMITS = {"maxLength": "up to {} characters", "minimum": "at least {}", "maximum": "at most {}"}


def emulated(request: Request) -> Request:
    """The same request, with a schema in place of its tools."""
    tools = tuple(_bounded(tool) if tool.closing else tool for tool in request.tools)
    closing = next((tool for tool in tools if tool.closing), None)
    others = [tool for tool in tools if tool is not closing]
    called = {call.name for turn in request.turns for call in turn.reply.calls}
    may_stand = closing is not None and closing.name in called and bool(others)
    return replace(
        request,
        stable=(*request.stable, _guide(tools, closing)),
        turns=tuple(_as_talk(turn, closing) for turn in request.turns),
        tools=(),
        schema=GRAMMAR.rewrite(_shape(others, closing, may_stand=may_stand)),
        is_schema_loose=True,
    )


def _bounded(closing: ToolSpec) -> ToolSpec:
    """With limits that a grammar can count, or a weak model stops short or runs on."""
    properties = dict(closing.parameters.get("properties", {}))
    for name, schema in properties.items():
        if schema.get("type") == "string" and "enum" not in schema:
            most = min(schema.get("maxLength", MOST_REPEATS), MOST_REPEATS)
            least = _SHORTEST_ENTRY if name in closing.parameters.get("required", ()) else 0
            properties[name] = {**schema, "minLength": min(least, most), "maxLength": most}
    return replace(closing, parameters={**closing.parameters, "properties": properties})


def _guide(tools: tuple[ToolSpec, ...], closing: ToolSpec | None) -> Block:
    lines = ["Your tools, each with its arguments:"]
    for tool in tools:
        lines += [f"{tool.name}: {tool.description}", *_arguments(tool.parameters)]
    lines += ["", "You use them by answering with one JSON object, and nothing else."]
    if closing:
        lines.append(f"Its keys are the arguments of {closing.name}, which runs last.")
    if any(tool is not closing for tool in tools):
        lines.append(
            f'For other tools, add "{_CALLS}": a list of up to {_MOST_CALLS}, each '
            '{"name": …, "arguments": {…}}.'
        )
        if closing:
            lines.append(
                "If a call has a result for you to read, you are asked again. You may then write "
                f"your {closing.name} anew, or leave it out to let it stand."
            )
    return Block("tools", tuple(lines))


def _arguments(parameters: Schema) -> Iterator[str]:
    """In words where they are plain, since a weak model copies any schema that it is shown."""
    for name, schema in parameters.get("properties", {}).items():
        rest = {key: value for key, value in schema.items() if key not in _SAID_OTHERWISE}
        facts = [] if name in parameters.get("required", ()) else ["optional"]
        if choices := rest.pop("enum", None):
            facts.append(f"one of {', '.join(map(to_json, choices))}")
        elif schema.get("type") in ("integer", "number", "boolean"):
            facts.append(schema["type"])
        elif schema.get("type") != "string":
            rest = {"type": schema["type"]} | rest if "type" in schema else rest
        facts += [words.format(rest.pop(key)) for key, words in _LIMITS.items() if key in rest]
        facts += [f"JSON Schema {to_json(rest)}"] if rest else []
        about = f" ({'; '.join(facts)})" if facts else ""
        yield f"- {name}{about} {schema.get('description', '')}".rstrip()


def _shape(others: list[ToolSpec], closing: ToolSpec | None, *, may_stand: bool) -> Schema:
    top = closing.parameters if closing else {}
    properties, required = dict(top.get("properties", {})), top.get("required", [])
    if others:
        calls = [_record(name={"const": t.name}, arguments=t.parameters) for t in others]
        properties[_CALLS] = {"type": "array", "items": {"anyOf": calls}, "maxItems": _MOST_CALLS}
    return {"type": "object", "properties": properties, "required": [] if may_stand else required}


def _record(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _as_talk(turn: Turn, closing: ToolSpec | None) -> Turn:
    """An earlier reply as the model would have written it, and its results as a user's words."""
    calls = turn.reply.calls
    said: dict[str, Any] = {}
    others = []
    for call in calls:
        if closing and call.name == closing.name:
            said = json.loads(call.arguments)
        else:
            others.append({"name": call.name, "arguments": json.loads(call.arguments)})
    said |= {_CALLS: others} if others else {}
    names = {call.id: call.name for call in calls}
    # As JSON, so that no result can pass for another, or for the remark.
    told = [
        to_json(
            {"tool": names[result.call_id], "error" if result.failed else "result": result.text}
        )
        for result in turn.results
    ]
    remark = "\n".join([*told, turn.remark]).strip() or "Go on."
    return Turn(Reply(to_json(said) if calls else turn.reply.text.strip() or "{}"), remark=remark)
