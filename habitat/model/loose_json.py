"""JSON as models write it: in prose or a fence, encoded twice, or with slips of syntax."""

import json
import re
from typing import Any

from habitat.text import to_json

_MOST_CHARACTERS_REPAIRED = 100_000
_MOST_BRACKETS_REPAIRED = 1_000
_FENCE = re.compile(r"```\w*\s*(?=[\[{])")
_OBJECT_START = r"""\{\s*(?:["'“}]|\w+\s*:)"""
_START = re.compile(rf"(?:\[\s*)?{_OBJECT_START}")
_QUOTE_OR_ESCAPE = re.compile(r'\\.|"', re.DOTALL)


class NotJson(ValueError):
    """The text holds no JSON that can be trusted to be whole."""


class SeveralValues(ValueError):
    """The text holds several values, and nothing tells which is meant."""


def strict(text: str) -> Any:
    """Parse standard JSON, or raise NotJson."""
    try:
        return _decoder.decode(text)
    except (ValueError, RecursionError):
        raise NotJson from None


def standard_object(text: str) -> dict[str, Any] | None:
    """Return the text's value if it is one object in standard JSON."""
    try:
        return value if isinstance(value := strict(text), dict) else None
    except NotJson:
        return None


def is_object(text: str) -> bool:
    return standard_object(text) is not None


def read(text: str) -> Any:
    """The one value in the text. Raises NotJson or SeveralValues."""
    try:
        value = strict(text)
    except NotJson:
        return _found_in(text.strip())
    return read(value) if isinstance(value, str) and _START.match(value.lstrip()) else value


def _found_in(text: str) -> Any:
    if not _START.match(text) and (fence := _FENCE.search(text)):
        text = text[fence.end() :]
    values: list[Any] = []
    place = 0
    while start := _START.search(text, place):
        try:
            value, place = _decoder.raw_decode(text, start.start())
        except json.JSONDecodeError:
            value, place = _repaired(text[start.start() :]), len(text)
        except (ValueError, RecursionError):  # A number or a depth that no repair would help.
            raise NotJson from None
        if values and value != values[0]:
            raise SeveralValues
        if text[place:].lstrip().startswith(',"'):  # A stray brace closed it before its end.
            raise NotJson
        values.append(value)
    if not values:
        raise NotJson
    return values[0]


def _repaired(text: str) -> Any:
    """Repair slips of syntax. Refuse a text that broke off, which repair would pass as whole."""
    import json_repair

    end = text.rfind("]" if text.startswith("[") else "}") + 1
    if end and '"' not in text[end:]:
        text = text[:end]
    text = text.removesuffix("```").rstrip()
    is_whole = text[-1] in '"]}' and _QUOTE_OR_ESCAPE.findall(text).count('"') % 2 == 0
    brackets = text.count("{") + text.count("[")
    if not is_whole or len(text) > _MOST_CHARACTERS_REPAIRED or brackets > _MOST_BRACKETS_REPAIRED:
        raise NotJson
    try:
        value = json_repair.loads(text, skip_json_loads=True)
        written = to_json(value)
    except (ValueError, RecursionError):
        raise NotJson from None
    # It puts "" for a missing value, and an empty text deletes a file.
    if ':""' in written and '""' not in text and "''" not in text:
        raise NotJson
    return value


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


_decoder = json.JSONDecoder(parse_constant=_no_constant)
