"""What is wrong with a config, said with the key, the value and a suggestion."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from habitat.errors import BadInput, suggest
from habitat.text import clip, to_json

_MOST_SHOWN = 5
MOST_SOUGHT = 30
"""Each comes with a suggestion, which takes time."""
_SENSITIVE_KEY = re.compile(r"(^|_)(key|token|secret|password|url|headers?|env)$")
_SYNTAX_HINTS = (
    ("[“”‘’]", 'Use plain quotes (") in place of curly ones.'),
    ("[\u00a0\u2000-\u200b\u3000]", "That line has an unusual space. Type its spaces again."),
    ("^\\s*```", "Remove the lines of backticks."),
    (r"^\s*\[(agents|events)\]", "Each of these tables takes two brackets, as in [[agents]]."),
    ("Unescaped|Invalid hex", "Put text that has a backslash in 'single quotes'."),
    ("Invalid value|Expected newline", 'Text, durations and times of day go in quotes: "2h".'),
)
_SHAPES = {
    "model_type": "must be a table.",
    "dict_type": "must be a table.",
    "tuple_type": "must be a list. A list of tables takes two brackets, as in [[agents]].",
    "string_type": "must be text, in quotes.",
}


def refusal(file: str, problems: Sequence[str]) -> BadInput:
    unique = list(dict.fromkeys(problems))
    lines = [f"{file}: {problem}" for problem in unique[:_MOST_SHOWN]]
    if len(unique) >= MOST_SOUGHT:
        lines.append("There are many more problems.")
    elif len(unique) > _MOST_SHOWN:
        lines.append(f"There are {len(unique) - _MOST_SHOWN} more problems.")
    return BadInput("\n".join(lines))


def stated(key: str, value: object) -> str:
    """`key = value`, unless someone may have pasted a secret there."""
    if isinstance(value, dict):
        return key
    if _SENSITIVE_KEY.search(key.rpartition(".")[2]) or ".extra_headers" in key:
        return f"{key} (its value is not shown)"
    shown = to_json(value) if isinstance(value, str | bool) else str(value)
    return f"{key} = {clip(shown, 30)}"


def explain(error: ValidationError, root: type[BaseModel]) -> list[str]:
    details = error.errors(include_url=False)
    # A misspelt key is also a missing one, and a list of wrong items is also too short.
    echoes = ("missing", "too_short")
    causes = [detail for detail in details if detail["type"] not in echoes]
    return [_explain(detail, root) for detail in (causes or details)[:MOST_SOUGHT]]


def explain_syntax(error: ValueError, text: str) -> str:
    """The line itself is not shown, as it may hold a secret."""
    found = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(found[1]) - 1] if found else ""
    advice = (hint for sign, hint in _SYNTAX_HINTS if re.search(sign, f"{line}\n{error}"))
    return f"{error}. {next(advice, '')}".strip()


def _explain(detail: ErrorDetails, root: type[BaseModel]) -> str:
    place, kind = detail["loc"], detail["type"]
    key = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in place).lstrip(".")
    said = stated(key, detail["input"])
    if kind == "extra_forbidden":
        return f"{said} is not a known key. {_advice(root, place)}"
    if key == "agents" and kind in ("missing", "too_short"):
        return 'there are no agents. Add [[agents]] and, on the next line, name = "Ada".'
    if kind == "missing":
        return f"{key} is missing. Add it."
    if kind == "value_error":
        return f"{said} {detail['ctx']['error']}"
    if kind == "literal_error":
        choices = re.findall("'([^']*)'", detail["ctx"]["expected"])
        return f"{said} is not one of the choices. {suggest(str(detail['input']), choices)}"
    return f"{said} {_SHAPES.get(kind) or 'is wrong. ' + detail['msg'] + '.'}"


def _advice(root: type[BaseModel], place: tuple[int | str, ...]) -> str:
    table, key = root, str(place[-1])
    for step in place[:-1]:
        if step in table.model_fields:
            table = next(tables_in(table.model_fields[str(step)].annotation), table)
    nearest = suggest(key, table.model_fields)
    if table is not root and (inner := _table_with(table, key)):
        return f"Write it as {inner}.{key}."
    if place[0] == "events" and "set" in place and "Choose" in nearest:
        return f"An event cannot change it. {nearest}"
    elsewhere = _table_with(root, key)
    return f"It belongs under [{elsewhere}]." if elsewhere and "Choose" in nearest else nearest


def _table_with(outer: type[BaseModel], key: str) -> str | None:
    fields = outer.model_fields.items()
    holders = (n for n, f in fields if any(key in t.model_fields for t in tables_in(f.annotation)))
    return next(holders, None)


def tables_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from tables_in(argument)
