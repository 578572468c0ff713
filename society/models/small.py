"""Tool calls for a model that has none: one flat JSON object, held to a schema.

    {"journal": "…", "act": "note", "with": {"to": "Bo", "text": "…"}}

The closing tool's arguments are at the top, and `act` is "nothing" or one other tool. Each act is
a plain word, since a small model that must open an object to act never does.
"""

import json
import re
from dataclasses import replace
from typing import Any

from habitat import loose_json
from habitat.model import Block, Model, Reply, Request, Schema, Stop, ToolCall, ToolSpec, Turn
from habitat.text import clip, to_json
from society.models.bounds import bounded, mended

_ACT, _WITH = "act", "with"
_NOTHING = "nothing"
_GIST_TOKENS = 20
_A_SENTENCE, _PROSE = 60, 120
"""In letters: the least that the lead must say, if it may say as much as prose takes."""


class Small:
    def __init__(self, model: Model, *, first_person: bool = False) -> None:
        """With `first_person`, the grammar makes the journal begin as an English "I" sentence."""
        self._model = model
        self._first_person = first_person

    async def reply(self, request: Request) -> Reply:
        shape = _shape(request.tools) if request.tools else request.schema
        schema = bounded(shape, request.max_output_tokens) if shape is not None else None
        guide = (_guide(request.tools),) if request.tools else ()
        lead = _lead(request.tools) if self._first_person else None
        reply = await self._model.reply(
            replace(
                request,
                stable=request.stable + guide,
                turns=tuple(_as_talk(turn, request.tools) for turn in request.turns),
                tools=(),
                schema=_spoken_as_i(schema, lead) if schema and lead else schema,
            )
        )
        if schema is None or reply.stop is not Stop.DONE:
            return reply
        try:
            value = mended(loose_json.strict(reply.text), schema)
        except loose_json.NotJson:
            return replace(reply, stop=Stop.INVALID, detail="the reply is not JSON")
        if not request.tools:
            return Reply(to_json(value), usage=reply.usage)
        calls = _calls(value, request)
        if calls is None:
            return replace(reply, stop=Stop.INVALID, detail="the reply is not of the shape asked")
        return Reply(calls=calls, usage=reply.usage)


def _split(tools: tuple[ToolSpec, ...]) -> tuple[ToolSpec | None, list[ToolSpec]]:
    closing = next((tool for tool in tools if tool.closing), None)
    return closing, [tool for tool in tools if tool is not closing]


def _lead(tools: tuple[ToolSpec, ...]) -> str | None:
    """The closing tool's first required prose, in which the agent speaks for itself."""
    closing, _ = _split(tools)
    parameters = closing.parameters if closing else {}
    for name in parameters.get("required", ()):
        inner = parameters["properties"][name]
        is_free = inner.get("type") == "string" and not inner.keys() & {"enum", "pattern"}
        if is_free and inner.get("maxLength", _PROSE) >= _PROSE:
            return str(name)
    return None


def _shape(tools: tuple[ToolSpec, ...]) -> Schema:
    closing, others = _split(tools)
    top = closing.parameters if closing else {}
    properties, required = dict(top.get("properties", {})), top.get("required", ())
    if lead := _lead(tools):  # Left free to, a small model stops after a heading or a word.
        properties[lead] = {**properties[lead], "minLength": _A_SENTENCE}

    def reply(act: dict[str, Schema]) -> Schema:
        first = {name: properties[name] for name in required} | act  # The act follows the journal.
        return {"type": "object", "properties": first | properties, "required": list(first)}

    if not others:
        return reply({})
    expected = [tool for tool in others if tool.expected]
    acts = [reply({_ACT: {"const": t.name}, _WITH: t.parameters}) for t in expected or others]
    idle = [] if expected else [reply({_ACT: {"const": _NOTHING}})]
    return {"type": "object", "anyOf": [*idle, *acts]}


def _spoken_as_i(schema: Schema, lead: str) -> Schema:
    """Otherwise the smallest models fill a journal with dates, headings and their own prompt."""
    if "anyOf" in schema:
        return {**schema, "anyOf": [_spoken_as_i(option, lead) for option in schema["anyOf"]]}
    text = schema["properties"][lead]
    rest = rf'[^"\\\x00-\x1f#]{{{text["minLength"] - 3},{text["maxLength"] - 3}}}'
    spoken = {"type": "string", "pattern": f"^I[ '][a-z]{rest}$"}
    return {**schema, "properties": {**schema["properties"], lead: spoken}}


def _guide(tools: tuple[ToolSpec, ...]) -> Block:
    """Short, since the grammar enforces the details. It has no example, which would be copied."""
    _, others = _split(tools)
    parts = [f"your {lead}"] if (lead := _lead(tools)) else []
    if not others:
        return Block("tools", (", with ".join(["Answer in JSON", *parts]) + ".",))
    expected = [tool for tool in others if tool.expected]
    acts = [f"{tool.name}: {_gist(tool.description)}" for tool in expected or others]
    ask = f"Answer in JSON, with {' and then '.join([*parts, f'one {_ACT}'])}:"
    return Block("tools", (ask, *acts, *([] if expected else [f"{_NOTHING}: Do nothing."])))


def _gist(description: str) -> str:
    return clip(re.split(r"(?<=[.!?])\s|\n", description.strip())[0], _GIST_TOKENS)


def _calls(value: Any, request: Request) -> tuple[ToolCall, ...] | None:
    if not isinstance(value, dict):
        return None
    closing, others = _split(request.tools)
    act, arguments = (value.pop(_ACT, _NOTHING), value.pop(_WITH, {})) if others else (_NOTHING, {})
    if not (isinstance(act, str) and isinstance(arguments, dict)):
        return None
    made = [] if act == _NOTHING else [(act, arguments)]
    made += [(closing.name, value)] if closing else []
    return tuple(
        ToolCall(f"call_{len(request.turns)}_{place}", name, to_json(arguments))
        for place, (name, arguments) in enumerate(made)
    )


def _as_talk(turn: Turn, tools: tuple[ToolSpec, ...]) -> Turn:
    """An earlier reply as the model would have written it, and its results as plain words."""
    closing, _ = _split(tools)
    top: dict[str, Any] = {}
    act: dict[str, Any] = {_ACT: _NOTHING}
    for call in turn.reply.calls:
        if closing and call.name == closing.name:
            top = json.loads(call.arguments)
        else:
            act = {_ACT: call.name, _WITH: json.loads(call.arguments)}
    said = to_json(top | act) if turn.reply.calls else turn.reply.text
    names = {call.id: call.name for call in turn.reply.calls}
    told = [f"{names[result.call_id]}: {result.text}" for result in turn.results if result.text]
    return Turn(Reply(said), remark="\n".join([*told, turn.remark]).strip() or "Go on.")
