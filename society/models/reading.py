"""What a server sent, read as the reply that the model meant. All adapters share it."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from habitat.model import loose_json
from habitat.model.loose_json import is_object
from habitat.model.protocol import Reply, ReplyWarning, Request, Schema, Stop, ToolCall, turn_texts
from habitat.text import storable, to_json
from society.models.schemas import without_nulls
from society.models.thoughts import without_thoughts
from society.models.written_calls import calls_in, is_meant_as_a_call, is_no_call, offered_name

_STOPS = {
    Stop.DONE: "stop stopped eos eostoken eog eot eom eoftoken end ended endturn endofturn "
    "endoftext endofsequence stopsequence stopword stoptoken stopstring eosfound stopstringfound "
    "toolcalls toolcall tooluse functioncall functioncalls complete completed finish finished done "
    "normal success ok none null unspecified "
    "pauseturn",  # Sending the turn back, as the next step does, resumes it.
    Stop.CUT: "length maxtokens maxtoken maxoutputtokens maxcompletiontokens maxnewtokens "
    "maxlength modellength tokenlimit limit lengthlimit truncated contextlength maxmessages "
    "contextlengthexceeded contextlengthreached maxpredictedtokensreached continuation "
    "modelcontextwindowexceeded reasoningdeadlineexceeded",
    Stop.REFUSED: "contentfilter contentfiltered refusal safety recitation prohibitedcontent "
    "blocklist spii modelarmor sensitive guardrailintervened errortoxic",
}
_STOP_BY_WORD = {word: stop for stop, words in _STOPS.items() for word in words.split()}
_FAILED = ("error", "failed", "abort", "aborted", "networkerror", "insufficientsystemresource")
_WORDS = re.compile(r"[^\W\d_]+")
_LETTERS_AS_A = bytes(b" a"[byte > 127 or chr(byte).isalpha()] for byte in range(256))
_SMALLEST_CONTEXT = 2_048
_FULL = {2**power + off for power in range(9, 18) for off in range(-4, 5)}
_MOST_BYTES_PER_TOKEN = 4.5
"""In prose."""


def stop_for(reason: object) -> Stop:
    """Servers that imitate a protocol pass on their own engine's word, or none."""
    word = _word(reason)
    return _STOP_BY_WORD.get(word, Stop.INVALID) if word else Stop.DONE


def is_failure(reason: object) -> bool:
    """Whether the server broke off, through no fault of the model's."""
    return _word(reason) in _FAILED


def _word(reason: object) -> str:
    return re.sub("[^a-z]", "", str(reason or "").lower()).removeprefix("finishreason")


def tool_calls(found: Iterable[tuple[Any, Any, Any]]) -> tuple[ToolCall, ...]:
    """From (id, name, arguments), the last being JSON text or its value."""
    return tuple(
        ToolCall(str(id or ""), str(name or ""), _json_text(arguments))
        for id, name, arguments in found
    )


def _json_text(arguments: object) -> str:
    value = arguments
    while isinstance(value, str):  # It may be encoded more than once.
        arguments = value.strip()
        try:
            value = loose_json.strict(arguments or "{}")
        except loose_json.NotJson:
            return arguments
        if isinstance(value, dict):
            return arguments or "{}"
    return "{}" if value in (None, []) else json.dumps(value, ensure_ascii=False)


def understood(sent_back: Reply, request: Request) -> Reply:
    said = without_thoughts(sent_back.text)
    reply = sent_back if said == sent_back.text else replace(sent_back, text=said)
    if request.tools:
        reply = _with_calls(reply, request)
    elif request.schema is not None and reply.calls:  # Some gateways hold a schema as a tool.
        reply = replace(reply, text=reply.text.strip() or reply.calls[0].arguments, calls=())
    if (reply.text.strip(), len(reply.calls)) != (sent_back.text.strip(), len(sent_back.calls)):
        reply = replace(reply, echo=None)  # It would bring back what was taken out.
    reply = _judged(reply, request, thought=bool(sent_back.text.strip()) and not said)
    text, calls, echo = storable(reply.text), reply.calls, reply.echo
    if reply.stop is not Stop.DONE:
        calls, echo = (), None  # Whole calls may be half of a plan.
    elif request.schema is not None:
        text = _structured(text, request.schema)
    else:
        calls = tuple(_distinct(calls, request))
    return Reply(text, calls, reply.usage, reply.stop, storable(reply.detail), echo, reply.caveat)


def _with_calls(reply: Reply, request: Request) -> Reply:
    if reply.calls and all(call.name in request.tool_names for call in reply.calls):
        return reply
    offered = (*request.tools, *request.listed_tools)
    if reply.calls:
        tools = {tool.name: tool for tool in offered}
        named = (replace(c, name=offered_name(c.name, tools) or c.name) for c in reply.calls)
        return replace(reply, calls=tuple(named))
    if reply.stop not in (Stop.DONE, Stop.INVALID) or _took_it_all(reply, request):
        return reply
    found, prose = calls_in(reply.text, offered)
    if found:
        return replace(reply, text=prose, calls=tool_calls(("", *call) for call in found))
    if is_no_call(reply.text, offered):
        return replace(reply, text="")
    if reply.stop is Stop.DONE and is_meant_as_a_call(reply.text):
        detail = "a call came as text, and is broken or names no tool on offer"
        return replace(reply, stop=Stop.INVALID, detail=detail)
    return reply


def _judged(reply: Reply, request: Request, *, thought: bool) -> Reply:
    """What the reply shows counts for more than the server's word for how it ended."""
    if reply.stop is Stop.DONE and not (thought or reply.detail or _took_it_all(reply, request)):
        return reply
    has_whole_calls = bool(reply.calls) and all(is_object(c.arguments) for c in reply.calls)
    is_whole = request.schema is not None and is_object(reply.text)
    if reply.stop is Stop.INVALID and has_whole_calls:
        is_whole = any(t.closing and t.name == reply.calls[-1].name for t in request.tools)
    if is_whole and reply.stop is not Stop.REFUSED:
        return replace(reply, stop=Stop.DONE, detail="")
    if reply.stop is Stop.DONE and not has_whole_calls and _took_it_all(reply, request):
        return replace(reply, stop=Stop.CUT, detail="it took all the tokens allowed")
    if reply.stop is Stop.DONE and thought and not (reply.text or reply.calls):
        return replace(reply, stop=Stop.INVALID, detail="it stopped with nothing but thinking")
    return reply


def _took_it_all(reply: Reply, request: Request) -> bool:
    return reply.usage is not None and reply.usage.output == request.billable_tokens


def _structured(text: str, schema: Schema) -> str:
    """What cannot be read is passed on as it is, for its reader to say why."""
    with suppress(ValueError, RecursionError):
        return storable(to_json(without_nulls(loose_json.read(text), schema)))
    return text


def _distinct(calls: tuple[ToolCall, ...], request: Request) -> Iterator[ToolCall]:
    """Some servers give no ids, or the same ones in every reply."""
    taken = {call.id for turn in request.turns for call in turn.reply.calls} | {""}
    for call in calls:
        id, serial = storable(call.id), len(taken)
        while id in taken:
            id, serial = f"call{serial:05}", serial + 1  # Mistral takes only 9 letters or digits.
        taken.add(id)
        yield ToolCall(id, storable(call.name), storable(call.arguments))


def counted(reply: Reply, request: Request) -> Reply:
    """With its usage held against what was sent and what came back."""
    usage = reply.usage
    if usage is None:
        return reply
    if not (usage.input and (usage.output or not (reply.text or reply.calls))):
        return replace(reply, usage=None)  # Words went by, so the server does not count them.
    if _is_under_a_word_each(usage.input, request) or _fills_a_context(usage.input, request):
        return replace(reply, caveat=ReplyWarning.PROMPT_DROPPED)
    return reply


def _fills_a_context(tokens: int, request: Request) -> bool:
    """Whether the count is just a usual size of context, though the prompt looks larger."""
    return tokens in _FULL and len(_prose(request).encode()) > tokens * _MOST_BYTES_PER_TOKEN


def _is_under_a_word_each(tokens: int, request: Request) -> bool:
    """No tokenizer makes less than a token of a word. False for what any server has room for."""
    if request.size_bytes < max(4 * _SMALLEST_CONTEXT, tokens * _MOST_BYTES_PER_TOKEN):
        return False
    prose = _prose(request)
    # Words are slow to find. A quick count, which is never lower, nearly always settles it.
    shapes = prose.encode(errors="replace").translate(_LETTERS_AS_A)
    most = shapes.count(b" a") + 1 + len(shapes) - len(prose)
    return tokens < most * 0.9 and tokens < len(_WORDS.findall(prose)) * 0.9


def _prose(request: Request) -> str:
    """Without the tools and the schema, of which a server may make a grammar and no tokens."""
    turns = (replace(turn, reply=replace(turn.reply, echo=None)) for turn in request.turns)
    texts = [request.system, request.opening, *(text for t in turns for text in turn_texts(t))]
    return " ".join(texts)
