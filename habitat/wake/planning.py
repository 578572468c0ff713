"""What a reply asks for. Whatever in it can be used is used, and the rest is named."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple

from habitat.agent.draft import Draft
from habitat.agent.tool import Effect, Step, Tool
from habitat.model import folding, replies
from habitat.model.loose_json import is_object, standard_object
from habitat.model.mending import trimmed
from habitat.model.protocol import Reply, ToolCall
from habitat.model.replies import InvalidReply, parse_object
from habitat.records.journal import LONGEST_ENTRY
from habitat.text import clip, quote, to_json

MAX_CALLS = 16
_ENTRY = "journal"
_ADDS = "+"
_LONGEST_SIGN_OFF = 120
"""In characters. Plain text no longer than this, after a kept entry, only says that it is done."""
_WRAPPERS = {"arguments", "parameters", "args", "input"}
_OTHER_NAMES = {
    "text": {"content", "contents", "body", "message", "new_text", "new_content"},
    "path": {"file", "filename", "file_name", "file_path", "filepath"},
    "to": {"recipient"},
}
"""What other programs call the same arguments. None of these could mean anything else."""
_arguments, _call_of = attrgetter("arguments"), attrgetter("call")
_MEANT_AS_A_CALL = re.compile(r"""\A(```\w*\s*)?\[?\s*\{|<\|?(tool_call|function)|\[TOOL_CALLS""")


class Slip(NamedTuple):
    """A call that cannot be run."""

    call: ToolCall
    why: str


class ReplyPlan(NamedTuple):
    reply: Reply
    """In a form that a provider will take back."""
    steps: Sequence[Step | Slip]
    """One for each of its calls. Plain text that ends a wake has one too."""

    @property
    def has_slips(self) -> bool:
        return any(isinstance(step, Slip) for step in self.steps)

    def in_order(self) -> list[Step | Slip]:
        return sorted(self.steps, key=_closes)

    def without_acts(self) -> "ReplyPlan":
        """With only its slips, to be reported, and its closing call."""
        steps = [step for step in self.steps if isinstance(step, Slip) or _closes(step)]
        return ReplyPlan(Reply("…"), steps)


def plan(draft: Draft, tools: Mapping[str, Tool], reply: Reply) -> ReplyPlan:
    """Raises InvalidReply if nothing of the reply can be used."""
    if not reply.calls:
        return ReplyPlan(_sendable(reply), _in_plain_text(draft, tools, reply.text.strip()))
    steps = _steps(draft, tools, reply)
    if Step not in map(type, steps):
        raise InvalidReply(next(step.why for step in steps if isinstance(step, Slip)))
    if Slip not in map(type, steps) and tuple(map(_call_of, steps)) == reply.calls:
        return ReplyPlan(reply, steps)  # As is usual, nothing needed mending.
    return ReplyPlan(_sendable(reply, steps), steps)


def refused(draft: Draft, tools: Mapping[str, Tool], reply: Reply, why: str) -> ReplyPlan:
    """For a reply of which nothing is to run."""
    steps = [s if isinstance(s, Slip) else Slip(s.call, why) for s in _steps(draft, tools, reply)]
    return ReplyPlan(_sendable(reply, steps), steps)


def acts(draft: Draft, tools: Mapping[str, Tool], reply: Reply) -> list[tuple[str, object]]:
    """Return what a reply calls besides its closing call, however each call is spelt."""
    found: list[tuple[str, object]] = []
    for call in reply.calls:
        try:
            meant = _unfolded(draft, tools, call)
            found.append((meant.name, parse_object(meant.arguments)))
        except InvalidReply:
            found.append((call.name, call.arguments))
    return [act for act in found if not (act[0] in tools and tools[act[0]].spec.closing)]


def _closes(step: Step | Slip) -> bool:
    return isinstance(step, Step) and step.tool.spec.closing


def _steps(draft: Draft, tools: Mapping[str, Tool], reply: Reply) -> list[Step | Slip]:
    steps = [_step(draft, tools, call, reply.text) for call in reply.calls[:MAX_CALLS]]
    if beyond := reply.calls[MAX_CALLS:]:
        closing = [call for call in beyond if call.name in tools and tools[call.name].spec.closing]
        if others := [call for call in beyond if call not in closing]:
            why = f"A reply may call {MAX_CALLS} tools. The {len(others)} from here on were left."
            steps.append(Slip(others[0], why))
        steps += [_step(draft, tools, call, reply.text) for call in closing[:1]]
    return steps


def _in_plain_text(draft: Draft, tools: Mapping[str, Tool], text: str) -> list[Step]:
    """A turn that ends in words ends the wake, with those as the entry. At play it is a pause."""
    closing = next((tool for tool in tools.values() if tool.spec.closing), None)
    if closing is None:
        return []
    if _MEANT_AS_A_CALL.search(text):
        if _ENTRY not in (written := parse_object(text)):
            raise InvalidReply("It looks like a call, but of no tool that is on offer.")
    elif draft.kept:
        is_addition = len(text) > _LONGEST_SIGN_OFF and text not in draft.kept[_ENTRY]
        start = "" if text.startswith(draft.kept[_ENTRY]) else _ADDS
        written = {_ENTRY: start + text} if is_addition else {}
    elif any(map(str.isalnum, text)):
        written = {_ENTRY: text}
    else:
        raise InvalidReply(f"It is empty. End the wake with {closing.spec.name}.")
    call = ToolCall("", closing.spec.name, to_json(written))
    return [_accepted(draft, closing, call)]


def _step(draft: Draft, tools: Mapping[str, Tool], call: ToolCall, said: str) -> Step | Slip:
    try:
        call = _unfolded(draft, tools, call)
    except InvalidReply as problem:
        return Slip(call, f"The arguments of {call.name} are wrong. {problem}")
    tool = tools.get(call.name) or tools.get(call.name.strip().lower())
    if tool is None:
        usable = ", ".join(name for name, each in tools.items() if each.is_usable(draft))
        return Slip(call, f"{clip(call.name, 20)} is not on offer now. Use: {usable}.")
    try:
        return _accepted(draft, tool, call, said)
    except InvalidReply as problem:
        return Slip(call, f"The arguments of {call.name} are wrong. {problem}")


def _unfolded(draft: Draft, tools: Mapping[str, Tool], call: ToolCall) -> ToolCall:
    """Return the call that a `use_tool` stands for, and any other as it is. Raises InvalidReply."""
    if call.name != folding.NAME or call.name in tools:
        return call
    beside = parse_object(call.arguments)
    name = beside.pop("name", None) or beside.pop("tool", None)
    inner = beside.pop("arguments", None) or {}
    if isinstance(inner, str):  # Its escapes were still hidden when the reply was scrubbed.
        inner = draft.agent.society.scrubber.value(parse_object(inner))
    if not (isinstance(name, str) and isinstance(inner, dict)):
        raise InvalidReply("Give a tool's name, and its arguments as an object.")
    return _call(call.id, name, beside | inner)


def _call(call_id: str, name: str, arguments: Mapping[str, Any]) -> ToolCall:
    try:
        return ToolCall(call_id, name, to_json(arguments))
    except ValueError:
        raise InvalidReply("They hold a number too large for JSON.") from None


def _accepted(draft: Draft, tool: Tool, call: ToolCall, said: str = "") -> Step:
    """Its call holds the arguments as they are run, for the guards and the record."""
    standard = standard_object(call.arguments)
    written = parse_object(call.arguments) if standard is None else standard
    losses: list[str] = []
    if tool.shape is None:
        used, arguments = written, tool.parse(written)
    else:
        used = _unwrapped(written)
        if tool.spec.closing and (used.get(_ENTRY) or not draft.kept):
            used = _with_entry(tool, used, said)
        used, losses = _without_unknown(tool, used)
        if tool.spec.closing:
            used = _able_to_close(draft, tool, used, losses)
        arguments, used, more = replies.fit(tool.shape, used)
        losses += more
    if used != written or call.name != tool.spec.name or standard is None:
        call = _call(call.id, tool.spec.name, used)
    return Step(call, tool, arguments, losses)


def _unwrapped(written: dict[str, Any]) -> dict[str, Any]:
    if len(written) == 1 and written.keys() <= _WRAPPERS:
        (inner,) = written.values()
        return inner if isinstance(inner, dict) else written
    return written


def _with_entry(tool: Tool, written: dict[str, Any], said: str) -> dict[str, Any]:
    """The entry may be in paragraphs, under another name, or in the words beside the call."""
    assert tool.shape is not None
    entry = written.get(_ENTRY)
    if isinstance(entry, list) and all(isinstance(part, str) for part in entry):
        return written | {_ENTRY: "\n".join(entry)}
    if entry:
        return written
    known = tool.shape.model_fields.keys() - {_ENTRY}
    texts = [k for k, v in written.items() if k.lower() not in known and v and isinstance(v, str)]
    name = max(texts, key=lambda key: len(written[key]), default=None)
    if name is not None and len(written[name]) >= len(said):
        return {k: v for k, v in written.items() if k != name} | {_ENTRY: written[name]}
    return written | {_ENTRY: said}


def _without_unknown(tool: Tool, written: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Nothing that could do harm is done on a guess at what an unknown argument was for."""
    assert tool.shape is not None
    known = tool.shape.model_fields
    if written.keys() <= known.keys():
        return written, []
    named = {key if key in known else key.lower(): value for key, value in written.items()}
    for name, others in _OTHER_NAMES.items():
        given = (others - known.keys()) & named.keys()
        if name in known and name not in named and len(given) == 1:
            named[name] = named.pop(given.pop())
    unknown = [key for key, value in named.items() if key not in known and value is not None]
    lacks = f"has no argument {clip(', '.join(map(quote, unknown)), 30)}"
    used = {key: value for key, value in named.items() if key in known}
    if unknown and not (tool.forgiving or tool.spec.closing or tool.effect is Effect.READING):
        raise InvalidReply(f"It {lacks}. It takes: {', '.join(known)}.")
    return used, [f"it {lacks}, so that was left out."] if unknown else []


def _able_to_close(
    draft: Draft, tool: Tool, written: dict[str, Any], losses: list[str]
) -> dict[str, Any]:
    """Filled in from the kept call. An entry is worth more than a wish that came with it."""
    assert tool.shape is not None
    given = {key: value for key, value in written.items() if value not in (None, "")}
    entry = given.pop(_ENTRY, "")
    if isinstance(entry, str):
        entry = entry.strip() or draft.kept.get(_ENTRY, "")
        if draft.kept and entry.startswith(_ADDS) and entry != draft.kept[_ENTRY]:
            entry = f"{draft.kept[_ENTRY]}\n\n{entry.removeprefix(_ADDS).lstrip()}"
        if len(entry) > LONGEST_ENTRY:
            losses.append(f"{_ENTRY} was cut to its limit of {LONGEST_ENTRY:,} characters.")
            entry = trimmed(entry, LONGEST_ENTRY)
    for key in list(given):
        try:
            replies.fit(tool.shape, {_ENTRY: ".", key: given[key]})
        except InvalidReply as problem:
            losses.append(f"{key} was left as it was. {problem}")
            del given[key]
    return draft.kept | {_ENTRY: entry} | given


def _sendable(reply: Reply, steps: Sequence[Step | Slip] = ()) -> Reply:
    """Providers refuse to be sent an empty reply, or arguments that are not JSON."""
    if not steps:
        return reply if reply.text.strip() else Reply("…")
    if len(steps) == len(reply.calls) and all(map(is_object, map(_arguments, reply.calls))):
        return reply
    calls = [
        s.call if is_object(s.call.arguments) else replace(s.call, arguments="{}") for s in steps
    ]
    return replace(reply, calls=tuple(calls), echo=None)
