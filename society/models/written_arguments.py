"""The arguments of a call that was left in a reply's text, in each notation other than JSON."""

import ast
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from habitat.model import loose_json
from habitat.model.protocol import ToolSpec

GEMMA_STRING = r'(?:<\|"\|>|<escape>)(?P<string>.*?)(?:<\|"\|>|<escape>)'
_GEMMA_PART = re.compile(rf'{GEMMA_STRING}|"(?:\\.|[^"\\])*"|(?P<key>\b\w+)(?=\s*:)', re.DOTALL)
_ATTRIBUTE = re.compile(r"""\s*([\w-]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
_CHILD = re.compile(r"\s*<([\w-]+)(\s[^<>]*)?>(.*?)</\1>", re.DOTALL)
_PYTHON_STRING = re.compile(r"""("{3}|'{3}|"|')(?:\\.|[^\\])*?(?:\1|\\?\Z)""", re.DOTALL)
_LINE_BREAK = re.compile(r"\\\n|\\.|\r?\n")
_WITH_COLONS = re.compile(r"\A([\w.]+\()(\s*\w+\s*:.*)\)\Z", re.DOTALL)
_JSON_WORDS = {"true": True, "false": False, "null": None}


def unreadable(written: str) -> str:
    """Arguments that are sure to be refused: with no brace, no reader finds an object in them."""
    return f"Unreadable: {written.strip()}".replace("{", "(").replace("}", ")")


def typed(pairs: Iterable[tuple[str, str]], tool: ToolSpec) -> dict[str, Any]:
    """Between tags, only the schema tells the number 5 from the text."""
    arguments = {}
    for name, said in pairs:
        schema = tool.parameters.get("properties", {}).get(name)
        arguments[name] = said.strip("\n")
        if isinstance(schema, Mapping) and schema.get("type", "string") != "string":
            with suppress(loose_json.NotJson):
                arguments[name] = loose_json.strict(said)
    return arguments


def of_tag(attributes: str, body: str, tool: ToolSpec, *, is_closed: bool) -> Any:
    """Of `<sleep journal="…"/>`, `<sleep><journal>…</journal></sleep>` or `<sleep>…</sleep>`."""
    pairs, unread = _pairs(_ATTRIBUTE, attributes)
    children, rest = _pairs(_CHILD, body)
    if rest.startswith("{") and not (attributes.strip() or children):
        return rest
    if rest and is_closed and not children and not re.search(r"</?\w", rest):
        wanted = [name for name in _required(tool) if name not in dict(pairs)]
        if len(wanted) == 1:
            children, rest = [(wanted[0], rest)], ""
    if unread or rest or not (is_closed or children):
        return unreadable(f"{attributes} {body}")
    return typed(pairs + children, tool)


def _pairs(pair: re.Pattern[str], text: str) -> tuple[list[tuple[str, str]], str]:
    """The names and values that the text begins with, and what is left of it."""
    pairs, place = [], 0
    while found := pair.match(text, place):
        pairs.append((found[1], found[3]))
        place = found.end()
    return pairs, text[place:].strip()


def of_gemma(body: str) -> Any:
    """Of `{journal:<|"|>…<|"|>}`."""

    def as_json(part: re.Match[str]) -> str:
        return json.dumps(part[part.lastgroup], ensure_ascii=False) if part.lastgroup else part[0]

    try:
        return loose_json.strict(_GEMMA_PART.sub(as_json, body))
    except loose_json.NotJson:
        return unreadable(body)


def as_python(written: str) -> str:
    """With line breaks in its strings escaped, and `sleep(journal: …)` given its braces."""

    def escaped(string: re.Match[str]) -> str:
        return _LINE_BREAK.sub(lambda part: part[0] if part[0][0] == "\\" else r"\n", string[0])

    return _WITH_COLONS.sub(r"\1{\2})", _PYTHON_STRING.sub(escaped, written))


def of_python(call: ast.Call, tool: ToolSpec) -> str:
    """Nothing is run: only literals are read, and anything else raises ValueError."""
    named = {keyword.arg: _literal(keyword.value) for keyword in call.keywords}
    wanted = [name for name in _required(tool) if name not in named]
    match [_literal(each) for each in call.args]:
        case []:
            pass
        case [dict() as given]:
            named = given | named
        case [only] if len(wanted) == 1:
            named = {wanted[0]: only} | named
        case _:  # Their order would be a guess.
            return unreadable(ast.unparse(call))
    return json.dumps(named, ensure_ascii=False)


def _required(tool: ToolSpec) -> Sequence[str]:
    return list(tool.parameters.get("required", ()))


def _literal(code: ast.expr | None) -> Any:
    match code:
        case None:
            raise ValueError("It unpacks a dictionary.")
        case ast.Name(word) if word in _JSON_WORDS:
            return _JSON_WORDS[word]
        case ast.List(items):
            return [_literal(item) for item in items]
        case ast.Dict(keys, values):
            names = (key.id if isinstance(key, ast.Name) else _literal(key) for key in keys)
            return dict(zip(names, map(_literal, values), strict=True))
    return ast.literal_eval(code)
