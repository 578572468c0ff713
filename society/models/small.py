"""Tool calls for a model that has none, and that writes badly inside JSON.

It is asked one plain thing at a time, in one conversation:

1. its entry, as free text;
2. one act, held to a schema: {"act": "note", "with": {"to": "Bo"}, "wake_in": "4h"};
3. if the act is to say something, the words, as free text.

Each act is a plain word, since a small model that must open an object to act never does.
"""

import json
import random
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from habitat.model import loose_json
from habitat.model.bounds import bounded, mended
from habitat.model.protocol import (
    Block,
    Model,
    Reply,
    Request,
    Schema,
    Stop,
    ToolCall,
    ToolSpec,
    Turn,
    render,
)
from habitat.model.shapes import with_children
from habitat.text import clip, to_json
from society.models import prose
from society.models.passes import BrokenOff, Passes

_ACT, _WITH = "act", "with"
_TO, _WORDS = "to", "text"
_NOTHING = "nothing"
_QUESTION = "question"
_GIST_TOKENS = 20
_LEAST_FOR_AN_ACT = 24
_A_SENTENCE = 30
_PROSE = 120
"""In letters. A string that is limited to less is a name or a title."""


class _Unusable(Exception):
    def __init__(self, reply: Reply) -> None:
        self.reply = reply


class Small:
    def __init__(self, model: Model, margin_tokens: int = 0, *, tiny: bool = False) -> None:
        """`margin_tokens` is what the meter reserves beyond a request's size.

        A `tiny` model gets a wake's question as a message of its own, or it takes the record for a
        text to rewrite. Other models' templates may refuse that. Nor is it offered prose that it
        need not write, such as a note to carry forward, which it fills with scraps of the prompt.
        """
        self._model = model
        self._margin_tokens = margin_tokens
        self._tiny = tiny

    async def reply(self, request: Request) -> Reply:
        if not request.tools and request.schema is None:
            return await self._model.reply(request)
        passes = Passes(self._model, request, self._margin_tokens)
        try:
            if request.schema is not None:
                reply = Reply(to_json(await _filled(passes, request, _floored(request.schema))))
            else:
                reply = Reply(calls=await _Talk(passes, request, self._tiny).calls())
        except _Unusable as unusable:
            reply = unusable.reply
        except BrokenOff as failure:
            reply = Reply(stop=Stop.INVALID, detail=f"the server broke off: {failure}")
        return replace(reply, usage=passes.usage, caveat=passes.caveat)


class _Talk:
    def __init__(self, passes: Passes, request: Request, tiny: bool) -> None:
        self._passes = passes
        self._tiny = tiny
        self._closing = next((tool for tool in request.tools if tool.closing), None)
        others = [tool for tool in request.tools if not tool.closing]
        self._expected = [tool for tool in others if tool.expected]
        self._acts = {tool.name: tool for tool in self._expected or others}
        self._entry = _entry_of(self._closing)
        self._step, self._seed = len(request.turns), request.seed
        self._writer = _writer_of(request)
        self._asking = self._as_talk(request)

    async def calls(self) -> tuple[ToolCall, ...]:
        top: dict[str, Any] = {}
        if self._closing and self._entry:
            limits = self._closing.parameters["properties"][self._entry]
            top[self._entry] = await self._write(prose.sized(self._asking, limits), limits, then=2)
            self._go_on(top[self._entry], self._guide())
        top = await self._choose() | top
        act, arguments = top.pop(_ACT, _NOTHING), top.pop(_WITH, {})
        if not (isinstance(act, str) and isinstance(arguments, dict)):
            raise _Unusable(_misshapen())
        made = [] if act == _NOTHING else [(act, arguments)]
        if act in self._acts and self._is_speech(self._acts[act]) and _WORDS not in arguments:
            made = await self._speak(self._acts[act], arguments)
        made += [(self._closing.name, top)] if self._closing else []
        return tuple(
            ToolCall(f"call_{self._step}_{place}", name, to_json(arguments))
            for place, (name, arguments) in enumerate(made)
        )

    async def _choose(self) -> dict[str, Any]:
        """The act, and the rest of the closing tool's arguments."""
        shape, tokens = self._shape(), self._passes.output_left
        asking: Request | None = self._asking
        if self._entry:
            if any(map(self._is_speech, self._acts.values())):
                tokens -= prose.sized(self._asking, {}).max_output_tokens
            is_worth_it = tokens >= _LEAST_FOR_AN_ACT and (self._acts or shape["properties"])
            asking = replace(self._asking, max_output_tokens=tokens, schema=shape)
            asking = self._fitted(asking) if is_worth_it else None
        if asking is None:
            return {}
        value = await _filled(self._passes, asking, shape)
        if not isinstance(value, dict):
            raise _Unusable(_misshapen())
        return value

    async def _speak(self, tool: ToolSpec, arguments: dict[str, Any]) -> list[tuple[str, Any]]:
        whom = arguments.get(_TO)
        ask = f"Write a short message to {whom}." if whom else _gist(tool.description)
        # In place of the choice, since what follows JSON is written as JSON.
        *earlier, last = self._asking.turns
        remark = f"{ask} Use one or two sentences."
        asking = replace(self._asking, turns=(*earlier, replace(last, remark=remark)))
        limits = tool.parameters["properties"][_WORDS]
        if (fitted := self._fitted(prose.sized(asking, limits))) is None:
            return []
        return [(tool.name, arguments | {_WORDS: await self._write(fitted, limits, then=0)})]

    def _fitted(self, asking: Request) -> Request | None:
        """If the whole cannot be read again, only the question and its entry."""
        question = Block(_QUESTION, (self._writer.question or "Write your journal.",))
        short = replace(asking, stable=(), fresh=(question,), turns=asking.turns[-1:])
        return next(filter(self._passes.has_room, (asking, short)), None)

    async def _write(self, asking: Request, limits: Schema, then: int) -> str:
        reply = await prose.write(self._passes, asking, limits, self._writer, then)
        if reply.stop is not Stop.DONE:
            raise _Unusable(reply)
        return reply.text

    def _go_on(self, said: str, remark: str) -> None:
        turn = Turn(Reply(said), remark=remark)
        self._asking = replace(self._asking, turns=(*self._asking.turns, turn))

    def _is_speech(self, tool: ToolSpec) -> bool:
        """Whether all that it needs, beyond choices, is something to say."""
        properties = tool.parameters.get("properties", {})
        free = [name for name in tool.parameters.get("required", ()) if _is_free(properties[name])]
        return self._entry is not None and [name for name in free if name != _TO] == [_WORDS]

    def _shape(self) -> Schema:
        top = _without(self._closing.parameters, self._entry) if self._closing else {}
        required = top.get("required", ())
        properties = {
            name: inner
            for name, inner in top.get("properties", {}).items()
            if name in required
            or not (len(inner.get("enum", ())) == 1 or (self._tiny and _is_free(inner)))
        }

        def reply(act: dict[str, Schema]) -> Schema:
            first = {name: properties[name] for name in required} | act
            return {"type": "object", "properties": first | properties, "required": list(first)}

        def option(tool: ToolSpec) -> Schema:
            rest = _without(tool.parameters, _WORDS if self._is_speech(tool) else None)
            return reply({_ACT: {"const": tool.name}, _WITH: rest})

        if not self._acts:
            return reply({})
        idle = [] if self._expected else [reply({_ACT: {"const": _NOTHING}})]
        return {"type": "object", "anyOf": [*idle, *map(option, self._acts.values())]}

    def _guide(self) -> str:
        """Short, since the grammar enforces the details. An example would be copied."""
        if not self._acts:
            return "Answer in JSON."
        acts = [f"{tool.name}: {_offer(tool)}" for tool in self._acts.values()]
        acts += [] if self._expected else [f"{_NOTHING}: Do nothing."]
        if self._entry:  # It mostly takes the first, so a fixed order would choose for it.
            random.Random(self._seed).shuffle(acts)
        return "\n".join([f"Answer in JSON, with one {_ACT}:", *acts])

    def _as_talk(self, request: Request) -> Request:
        plain = replace(request, tools=())
        if not self._entry:
            guide = Block("tools", (self._guide(),))
            turns = tuple(self._retold(turn, "") for turn in request.turns)
            return replace(plain, stable=(*request.stable, guide), turns=turns)
        question = self._writer.question
        turns = tuple(self._retold(turn, question) for turn in request.turns)
        if not (self._tiny and question):
            return replace(plain, turns=turns)
        record = tuple(block for block in request.fresh if block.name != _QUESTION)
        return replace(plain, fresh=record, turns=(Turn(Reply(), remark=question), *turns))

    def _retold(self, turn: Turn, question: str) -> Turn:
        """An earlier reply as the model wrote it, and its results as plain words."""
        said, told = turn.reply.text, []
        results = {result.call_id: result for result in turn.results}
        for call in turn.reply.calls:
            arguments, result = json.loads(call.arguments), results[call.id]
            is_closing = self._closing is not None and call.name == self._closing.name
            if self._entry and is_closing:
                said = str(arguments.get(self._entry, ""))
                told += [result.text] if result.failed else []
            elif self._entry:
                told.append(f"You chose {call.name} {call.arguments}: {result.text}")
            else:
                said = said if is_closing else to_json({_ACT: call.name, _WITH: arguments})
                told += [f"{call.name}: {result.text}"] if result.text else []
        remark = "\n".join(filter(None, [*told, turn.remark, question]))
        return Turn(Reply(said), remark=remark or "Go on.")


async def _filled(passes: Passes, request: Request, shape: Schema) -> Any:
    schema = bounded(shape, request.max_output_tokens)
    reply = await passes.ask(replace(request, schema=schema))
    if reply.stop is not Stop.DONE:
        raise _Unusable(reply)
    try:
        return mended(loose_json.strict(reply.text), schema)
    except loose_json.NotJson:
        raise _Unusable(replace(reply, stop=Stop.INVALID, detail="the reply is not JSON")) from None


def _floored(schema: Schema) -> Schema:
    """Left free to, it ends a line of text, such as a dream's, after one word."""
    node = with_children(schema, _floored)
    text = node.get("properties", {}).get(_WORDS, {})
    if _is_free(text) and text.get("minLength") and text.get("maxLength", 0) >= _PROSE:
        floored = {**text, "minLength": max(text["minLength"], _A_SENTENCE)}
        node["properties"] = {**node["properties"], _WORDS: floored}
    return node


def _writer_of(request: Request) -> prose.Writer:
    facts = request.facts if isinstance(request.facts, Mapping) else {}
    question = render(tuple(block for block in request.fresh if block.name == _QUESTION))
    read = render(request.stable + request.fresh).splitlines()
    name = facts["frame"].name if "frame" in facts else ""
    return prose.Writer(name, question, read, facts.get("peers", ()))


def _misshapen() -> Reply:
    return Reply(stop=Stop.INVALID, detail="the reply is not of the shape asked")


def _entry_of(closing: ToolSpec | None) -> str | None:
    """The closing tool's first required prose, in which the agent speaks for itself."""
    parameters = closing.parameters if closing else {}
    for name in parameters.get("required", ()):
        inner = parameters["properties"][name]
        if _is_free(inner) and inner.get("maxLength", _PROSE) >= _PROSE:
            return str(name)
    return None


def _is_free(schema: Schema) -> bool:
    return schema.get("type") == "string" and not schema.keys() & {"enum", "const", "pattern"}


def _without(schema: Schema, left_out: str | None) -> Schema:
    if left_out is None:
        return schema
    properties = {name: inner for name, inner in schema["properties"].items() if name != left_out}
    required = [name for name in schema["required"] if name != left_out]
    return {**schema, "properties": properties, "required": required}


def _offer(tool: ToolSpec) -> str:
    """It chooses no name that it has not just read."""
    names = tool.parameters.get("properties", {}).get(_TO, {}).get("enum", ())
    return _gist(tool.description) + (f" To: {', '.join(names)}." if names else "")


def _gist(description: str) -> str:
    return clip(re.split(r"(?<=[.!?])\s|\n", description.strip())[0], _GIST_TOKENS)
