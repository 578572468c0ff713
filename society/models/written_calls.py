"""Tool calls that a server left in a reply's text, in the forms that models are trained to write.

A call counts only if it names a tool on offer and stands apart from the prose. One in the middle of
a sentence is being spoken of, and may be a stranger's.
"""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from habitat.model import loose_json
from habitat.model.protocol import ToolSpec
from society.models import written_arguments
from society.models.thoughts import json_in

Call: TypeAlias = tuple[str, Any]
"""A tool's name, and its arguments as JSON text or its value."""
Tools: TypeAlias = Mapping[str, ToolSpec]

_MOST_CHARACTERS = 200_000
_MOST_REPAIRS = 8
_MOST_TRIES = 200
_NAME_KEYS = ("name", "tool", "tool_name", "function", "action", "recipient_name")
_ARGUMENT_KEYS = (
    "arguments",
    "parameters",
    "args",
    "input",
    "params",
    "action_input",
    "tool_input",
)
_LIST_KEYS = ("calls", "tool_calls", "function_calls", "tool_uses", "tool_call", "function_call")

_PREFIX = r"(?:[\w-]+:|[|｜]+DSML[|｜]+ ?)?"
_MARKER = (
    rf"</?{_PREFIX}(?:tool_calls?|function_calls?|toolcall|tool_use|tools)>|\[/?TOOL_CALLS\]"
    r"|\[(?:END_)?TOOL_REQUEST\]|<[|｜](?:tool|python|START_ACTION|END_ACTION)[\w▁]*[|｜]>|functools"
    r"|<\|tool_(?:call|response)>|<(?:tool_call|turn)\|>|<(?:start|end)_function_\w+>"
)
_FENCE = r"```\w*"
_WRAPPING = re.compile(rf"{_MARKER}|{_FENCE}", re.IGNORECASE)
_OPENED = re.compile(rf"(?:(?:\A|\n)[ \t`]*|(?:{_MARKER}|{_FENCE})\s*)\Z", re.I)
_CLOSED = re.compile(rf"[ \t\r`;,.]*(?:\n|\Z|[\[{{<]|{_FENCE})")
_MEANT_AS_A_CALL = re.compile(
    r"^[ \t]*(?:<tool_call>|\[TOOL_CALLS\]|<function=|<invoke |<[|｜]tool[_▁]call"
    r"|<[|｜]+DSML|<start_function_call>"
    r'|(?:\[\s*)?\{\s*"(?:(?:tool_)?calls"|\w+"\s*:\s*(?:\{|null)|name"\s*:\s*"[^"\n]*"\s*,\s*"(?:arg|par)))',
    re.MULTILINE,
)
_NAMED = re.compile(
    r"(?:\[TOOL_CALLS\]\s*|<tool_call>\s*|<\|tool_call_begin\|>\s*|<｜tool▁call▁begin｜>"
    r"(?:function<｜tool▁sep｜>)?|^[ \t]*)(?P<name>[\w.-]+(?::\d+)?)"
    r"(?:\[CALL_ID\]\w+)?(?:\[ARGS\]|<\|tool_call_argument_begin\|>|<｜tool▁sep｜>|:)?"
    rf"\s*(?:{_FENCE}\s*)?\Z",
    re.MULTILINE,
)
_ELEMENT = re.compile(
    rf"""<{_PREFIX}(?:function=|(?:function|invoke) name=)["']?(?P<name>[\w.-]+)["']?>?"""
    rf"(?P<body>.*?)(?:</{_PREFIX}(?:function|invoke)>|(?=<function=|</tool_call>)|\Z)"
    r"|<tool_call>\s*(?P<bare>[\w.-]+)\s*(?P<pairs><arg_key>.*?)?(?:</tool_call>|\Z)",
    re.DOTALL,
)
_PARAMETER = re.compile(
    rf"""(?:<{_PREFIX}parameter(?:=| name=)["']?([\w.-]+)["']?[^>\n]{{0,40}}>"""
    r"|<arg_key>([\w.-]+)</arg_key>\s*<arg_value>)"
    rf"(.*?)(?:</{_PREFIX}parameter>|</arg_value>|(?=<{_PREFIX}parameter)|\Z)",
    re.DOTALL,
)
_TAG = re.compile(r"""<(?P<name>[\w.-]+)(?P<attributes>\s(?:"[^"]*"|'[^']*'|[^<>"'/])*+)?/?>""")
_GEMMA = re.compile(
    r"(?:<\|tool_call>\s*|<start_function_call>\s*|\b)call:(?P<name>[\w.-]+)\s*(?P<body>\{"
    rf"(?:{written_arguments.GEMMA_STRING}|(?!<tool_call\|>|<end_function_call>|call:)[^\n])*+)",
    re.DOTALL,
)
_OPENING = re.compile(
    rf"(?:[\s`\[]|(?<=```)\w+\n|{_MARKER}|print\()*+(?:functions\.|default_api\.)?"
    r"(?:<(?P<tag>[\w.-]+)(?:[\s/>]|\Z)|call:(?P<called>[\w.-]+)|(?P<name>[\w.-]+)[({])"
)
_PYTHON_START = re.compile(r"\[?(?:print\()?(?<![\w.-])(?P<name>[\w.]{1,80})\(")
_PYTHON_END = re.compile(r"\)\]?")


class _Written(NamedTuple):
    start: int
    end: int
    calls: list[Call]


def offered_name(name: str, tools: Tools) -> str | None:
    """The tool that is meant by `functions.sleep:0`, `sleep<|channel|>commentary` or `Sleep`."""
    if name in tools:
        return name
    bare = re.sub(r"^(?:\s|<[^>]*>|\[\w+\]|to=)+", "", name)
    bare = re.sub(r"^(?:functions?|tools?|default_api)[.:/]+", "", bare)
    bare = re.split(r"[^\w-]", bare, maxsplit=1)[0].casefold()
    by_folded = {known.casefold(): known for known in tools}
    return by_folded.get(bare) or by_folded.get(re.sub("(?:commentary|analysis|json)+$", "", bare))


def calls_in(text: str, offered: Sequence[ToolSpec]) -> tuple[list[Call], str]:
    """The calls, and the text that is left without them."""
    if len(text) > _MOST_CHARACTERS:
        return [], text
    tools = {tool.name: tool for tool in offered}
    readers = (_elements, _tags, _gemma, _objects, _python)
    found = [written for reader in readers for written in reader(text, tools)]
    calls: list[Call] = []
    prose, place, first = [], 0, len(text)
    for written in sorted(found, key=lambda written: (written.start, -written.end)):
        if written.start < place:
            continue  # It is a part of another call, or of other JSON.
        if any(name in tools for name, _ in written.calls) and _stands_apart(
            text, written, tools, place if calls else 0
        ):
            prose.append(text[place : written.start])
            calls += written.calls
            first = min(first, written.start)
        else:
            prose.append(text[place : written.end])
        place = written.end
    if broken := _opens_as_a_call(text[:first], tools):
        # What follows may be within its arguments, so none of it runs.
        return [(broken, written_arguments.unreadable(text))], ""
    if not calls:
        return [], text
    return calls, _WRAPPING.sub("", "".join([*prose, text[place:]])).strip(" \t\r\n`;,")


def is_no_call(text: str, offered: Sequence[ToolSpec]) -> bool:
    """Whether it is JSON for calls that holds none, such as `{"calls": []}`."""
    value = _loosely(text) if text.lstrip().startswith(("{", "```")) else None
    keys = {*_LIST_KEYS, *(tool.name for tool in offered)}
    return isinstance(value, dict) and value.keys() <= keys and not any(value.values())


def is_meant_as_a_call(text: str) -> bool:
    return bool(_MEANT_AS_A_CALL.search(text[:_MOST_CHARACTERS]))


def _opens_as_a_call(text: str, tools: Tools) -> str | None:
    """The tool's name. Before a bracket it must be exact, since an entry may open "Note(s)"."""
    if not (opening := _OPENING.match(text)):
        return None
    if opening["name"]:
        return opening["name"] if opening["name"] in tools else None
    return _named(opening["tag"] or opening["called"], tools)


def _named(name: str, tools: Tools) -> str | None:
    return next((known for known in tools if known.casefold() == name.casefold()), None)


def _stands_apart(text: str, written: _Written, tools: Tools, after: int) -> bool:
    """`after` is where the call before it ended."""
    if not _CLOSED.match(text, written.end):
        return False
    if _OPENED.search(text[max(written.start - 200, 0) : written.start]):
        return True
    if not text[after : written.start].strip(" ;,"):
        return True
    # After "Here is my call: ", unless it would act and leave the wake to go on.
    tag = _TAG.match(text, written.start)
    is_plain = bool(tag and _named(tag["name"], tools))  # Anyone may write <note>.
    is_tagged = text.startswith(("<", "[TOOL_CALLS]"), written.start) and not is_plain
    return is_tagged or _closes(written.calls[-1], tools)


def _closes(call: Call, tools: Tools) -> bool:
    return call[0] in tools and tools[call[0]].closing


def _objects(text: str, tools: Tools) -> Iterator[_Written]:
    repairs = 0
    for start, end, value in json_in(text):
        if value is None:
            wrapping = _WRAPPING.search(text, start)
            limit = wrapping.start() if wrapping else len(text)
            end = max(text.rfind("}", start, limit), text.rfind("]", start, limit)) + 1 or limit
            if (repairs := repairs + 1) <= _MOST_REPAIRS:
                value = _loosely(text[start:end])
            if value is None:
                yield _Written(start, limit, [])
                continue
        named = _NAMED.search(text, max(start - 200, 0), start)
        if named and (name := offered_name(named["name"], tools)) and isinstance(value, dict):
            yield _Written(named.start(), end, _calls_of(value, tools) or [(name, value)])
        else:
            yield _Written(start, end, _with_closing_call(value, tools))
    if (start := text.find("{'")) >= 0:  # A Python dictionary.
        end = text.rfind("}") + 1
        if calls := _calls_of(_loosely(text[start:end]), tools):
            yield _Written(start, end, calls)


def _calls_of(value: Any, tools: Tools, depth: int = 0) -> list[Call]:
    if depth > 4 or not isinstance(value, list | dict):
        return []
    if isinstance(value, list):
        return [call for item in value for call in _calls_of(item, tools, depth + 1)]
    if isinstance(value.get("function"), dict):
        return _calls_of(value["function"], tools, depth + 1)
    for key in _NAME_KEYS:
        if not isinstance(said := value.get(key), str):
            continue
        # One in a list of calls is kept, to be reported and not run.
        if name := offered_name(said, tools) or (depth > 0 and said):
            rest = {k: item for k, item in value.items() if k not in (key, "type", "id")}
            return [(name, next((rest[k] for k in _ARGUMENT_KEYS if k in rest), rest))]
    calls = []
    for key, item in value.items():
        if key in _LIST_KEYS:
            calls += _calls_of(item, tools, depth + 1)
        elif key in tools and isinstance(item, dict):
            calls.append((key, item))
    return sorted(calls, key=lambda call: _closes(call, tools))


def _with_closing_call(value: Any, tools: Tools) -> list[Call]:
    """The closing tool's arguments may stand at the top, with no name."""
    calls = _calls_of(value, tools)
    if not isinstance(value, dict) or value.keys() & _NAME_KEYS:
        return calls
    top = {key: item for key, item in value.items() if key not in (*_LIST_KEYS, *tools)}
    for tool in tools.values():
        is_called = any(name == tool.name for name, _ in calls)
        if tool.closing and not is_called and top.keys() & tool.parameters.get("properties", ()):
            return [*calls, (tool.name, top)]
    return calls


def _elements(text: str, tools: Tools) -> Iterator[_Written]:
    for found in _ELEMENT.finditer(text):
        name = offered_name(found["name"] or found["bare"], tools)
        body = (found["body"] or found["pairs"] or "").strip()
        arguments: Any = body.removesuffix(">")
        if name and not body.startswith("{") and (pairs := _PARAMETER.findall(body)):
            said = ((one or other, value) for one, other, value in pairs)
            arguments = written_arguments.typed(said, tools[name])
        yield _Written(*found.span(), [(name, arguments)] if name else [])


def _tags(text: str, tools: Tools) -> Iterator[_Written]:
    """An element that has a tool's name."""
    named = ((tag, name) for tag in _TAG.finditer(text) if (name := _named(tag["name"], tools)))
    for tag, name in islice(named, _MOST_TRIES):
        body, closing, end = "", "/>", tag.end()
        if not tag[0].endswith(closing):
            body, closing, _ = text[end:].partition(f"</{tag['name']}>")
            end += len(body + closing)
        if closing or _OPENED.search(text[max(tag.start() - 200, 0) : tag.start()]):
            arguments = written_arguments.of_tag(
                tag["attributes"] or "", body, tools[name], is_closed=bool(closing)
            )
            yield _Written(tag.start(), end, [(name, arguments)])


def _gemma(text: str, tools: Tools) -> Iterator[_Written]:
    for found in _GEMMA.finditer(text):
        name = offered_name(found["name"], tools)
        calls = [(name, written_arguments.of_gemma(found["body"]))] if name else []
        yield _Written(*found.span(), calls)


def _python(text: str, tools: Tools) -> Iterator[_Written]:
    """`[note(to="Bo"), sleep(journal="…")]` from Llama, `print(default_api.…)` from Gemini."""
    tries = 0
    for start in _PYTHON_START.finditer(text):
        if not offered_name(start["name"], tools):
            continue
        for end in _PYTHON_END.finditer(text, start.end()):
            if (tries := tries + 1) > _MOST_TRIES:
                return
            with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
                source = written_arguments.as_python(text[start.start() : end.end()])
                code = ast.parse(source, mode="eval").body
                yield _Written(start.start(), end.end(), _python_calls(code, tools))
                break


def _python_calls(code: ast.expr, tools: Tools) -> list[Call]:
    match code:
        case ast.List(inner) | ast.Call(ast.Name("print"), inner):
            return [call for each in inner for call in _python_calls(each, tools)]
        case ast.Call(function) if name := offered_name(ast.unparse(function), tools):
            return [(name, written_arguments.of_python(code, tools[name]))]
    return []


def _loosely(text: str) -> Any:
    try:
        return loose_json.read(text)
    except (loose_json.NotJson, loose_json.SeveralValues):
        return None
