"""Tool calls for a model that has none: one flat JSON object, held to a schema.

    {"journal": "…", "act": {"note": {"to": "Bo", "text": "…"}}}

The closing tool's arguments are at the top, and `act` is "nothing" or one other tool.
"""

import json
import re
from dataclasses import replace
from typing import Any

from habitat.model import Block, Model, Reply, Request, Schema, Stop, ToolCall, ToolSpec, Turn
from habitat.text import clip, to_json
from society.models.bounds import bounded, mended

_ACT = "act"
_NOTHING = "nothing"
_GIST_TOKENS = 20
_A_SENTENCE, _PROSE = 60, 120
"""In letters: the least that the lead must say, if it may say as much as prose takes."""


class Emulated:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def reply(self, request: Request) -> Reply:
        shape = _shape(request.tools) if request.tools else request.schema
        schema = bounded(shape, request.max_output_tokens) if shape is not None else None
        guide = (_guide(request.tools),) if request.tools else ()
        reply = await self._model.reply(
            replace(
                request,
                stable=request.stable + guide,
                turns=tuple(_as_talk(turn, request.tools) for turn in request.turns),
                tools=(),
                schema=schema,
            )
        )
        if schema is None or reply.stop is not Stop.DONE:
            return reply
        value = mended(json.loads(reply.text), schema)
        if not request.tools:
            return Reply(to_json(value), usage=reply.usage)
        calls = _calls(value, request)
        if calls is None:
            return replace(reply, stop=Stop.INVALID, detail="the reply is not of the shape asked")
        return Reply(calls=calls, usage=reply.usage)


def _split(tools: tuple[ToolSpec, ...]) -> tuple[ToolSpec | None, list[ToolSpec]]:
    closing = next((tool for tool in tools if tool.closing), None)
    return closing, [tool for tool in tools if tool is not closing]


def _lead(closing: ToolSpec | None) -> str | None:
    """The closing tool's first required text, in which the agent speaks for itself."""
    parameters = closing.parameters if closing else {}
    for name in parameters.get("required", ()):
        inner = parameters["properties"][name]
        if inner.get("type") == "string" and not inner.keys() & {"enum", "pattern"}:
            return str(name)
    return None


def _shape(tools: tuple[ToolSpec, ...]) -> Schema:
    closing, others = _split(tools)
    top = closing.parameters if closing else {}
    properties, required = dict(top.get("properties", {})), list(top.get("required", ()))
    if (lead := _lead(closing)) and properties[lead].get("maxLength", _PROSE) >= _PROSE:
        # Left free to, a small model ends the string after a heading or a word.
        properties[lead] = {**properties[lead], "minLength": _A_SENTENCE}
    if others:
        acts = [
            {"type": "object", "properties": {tool.name: tool.parameters}, "required": [tool.name]}
            for tool in others
        ]
        properties[_ACT] = {"anyOf": [{"const": _NOTHING}, *acts]}
        required.append(_ACT)
    # A grammar writes what is required first, so the act follows from the journal.
    ordered = sorted(properties.items(), key=lambda item: item[0] not in required)
    return {"type": "object", "properties": dict(ordered), "required": required}


def _guide(tools: tuple[ToolSpec, ...]) -> Block:
    """Short, since the grammar enforces the details, and free of choices that may change."""
    closing, others = _split(tools)
    fields = [f'"{lead}": "I …"'] if (lead := _lead(closing)) else []
    fields += [f'"{_ACT}": …'] if others else []
    lines = [f"Answer in JSON: {{{', '.join(fields)}}}"]
    if others:
        lines.append(f'{_ACT} is "{_NOTHING}" or one of:')
        lines += [f"{tool.name}: {_gist(tool.description)}" for tool in others]
    return Block("tools", tuple(lines))


def _gist(description: str) -> str:
    return clip(re.split(r"(?<=[.!?])\s|\n", description.strip())[0], _GIST_TOKENS)


def _calls(value: Any, request: Request) -> tuple[ToolCall, ...] | None:
    if not isinstance(value, dict):
        return None
    closing, others = _split(request.tools)
    act = value.pop(_ACT, _NOTHING) if others else _NOTHING
    made = [*act.items()] if isinstance(act, dict) else []
    if act != _NOTHING and len(made) != 1:
        return None
    made += [(closing.name, value)] if closing else []
    return tuple(
        ToolCall(f"call_{len(request.turns)}_{place}", name, to_json(arguments))
        for place, (name, arguments) in enumerate(made)
    )


def _as_talk(turn: Turn, tools: tuple[ToolSpec, ...]) -> Turn:
    """An earlier reply as the model would have written it, and its results as plain words."""
    closing, _ = _split(tools)
    top: dict[str, Any] = {}
    acts = {}
    for call in turn.reply.calls:
        arguments = json.loads(call.arguments)
        if closing and call.name == closing.name and isinstance(arguments, dict):
            top = arguments
        else:
            acts[call.name] = arguments
    said = to_json({**top, _ACT: acts or _NOTHING}) if turn.reply.calls else turn.reply.text
    names = {call.id: call.name for call in turn.reply.calls}
    told = [f"{names[result.call_id]}: {result.text}" for result in turn.results if result.text]
    return Turn(Reply(said), remark="\n".join([*told, turn.remark]).strip() or "Go on.")
