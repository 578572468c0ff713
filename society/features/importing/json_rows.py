"""JSON as it is really saved: one value a line, with broken lines among them, or one array."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from typing import Any, NamedTuple

from habitat.errors import BadInput
from society.features.importing import limits
from society.features.importing.folder import File
from society.features.importing.items import Skip

_TOO_DEEP = f"nested deeper than the limit of {limits.JSON_DEPTH} levels"
_NOT_DATA = ("```", "//", "#")
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
_FIRST_VALUES = 20
_decoder = json.JSONDecoder(strict=False)  # A bare tab inside a string is forgiven.


class Value(NamedTuple):
    place: str
    value: Any


def parse(text: str) -> Any:
    """Parse JSON within the limit on nesting. Raises ValueError with the reason."""
    try:
        value = _decoder.decode(text)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    if text.count("[") + text.count("{") > limits.JSON_DEPTH and _too_deep(value):
        raise ValueError(_TOO_DEEP)
    return value


def whole(file: File) -> Any:
    try:
        return parse(file.read(limits.JSON_BYTES))
    except json.JSONDecodeError as error:
        raise _not_json(file, error) from None
    except ValueError as error:
        raise BadInput(f"{file.name}: {error}.") from None


def of_file(file: File) -> Iterator[Value | Skip]:
    if not _is_one_value(file):
        yield from _of_lines(file)
    elif isinstance(value := whole(file), list):
        yield from (Value(f"{file.name}[{at}]", item) for at, item in enumerate(value))
    else:
        yield Value(file.name, value)


def of_export(file: File) -> Iterator[Value]:
    """Yield the values of a file that a program wrote, parsing an array one element at a time."""
    text = file.read(limits.TRANSCRIPT_BYTES)
    at = _next_value(text, 0)
    if is_array := text.startswith("[", at):
        at = _next_value(text, at + 1)
    for number in count():
        if (text[at : at + 1] == "]" and is_array) or (at == len(text) and not is_array):
            break
        try:
            value, end = _decoder.raw_decode(text, at)
            if _too_deep(value):
                raise ValueError(_TOO_DEEP)
        except json.JSONDecodeError as error:
            raise _not_json(file, error) from None
        except RecursionError:
            raise BadInput(f"{file.name}: {_TOO_DEEP}.") from None
        except ValueError as error:
            raise BadInput(f"{file.name}: {error}.") from None
        yield Value(f"{file.name}[{number}]", value)
        at = _next_value(text, end)
    if is_array and _next_value(text, at + 1) < len(text):
        raise _not_json(file, json.JSONDecodeError("Extra data", text, at + 1))


def first_values(file: File) -> list[Any]:
    """Return enough values to tell who wrote the file. Its reader will report any fault."""
    values = []
    with suppress(BadInput):
        for found in islice(of_export(file), _FIRST_VALUES):
            values.append(found.value)
    return values


def _next_value(text: str, start: int) -> int:
    return gap.end() if (gap := _BETWEEN_VALUES.match(text, start)) else start


def _not_json(file: File, error: json.JSONDecodeError) -> BadInput:
    return BadInput(
        f"{file.name}, line {error.lineno}, column {error.colno}: not JSON. {error.msg}."
    )


def _of_lines(file: File) -> Iterator[Value | Skip]:
    for number, line in file.lines():
        place = f"{file.name}:{number}"
        line = line.strip().removesuffix(",")
        if line in ("", "[", "]") or line.startswith(_NOT_DATA):
            continue
        if line.endswith("}") and (body := line[:-1].rstrip()).endswith(","):
            line = body[:-1] + "}"
        try:
            yield Value(place, parse(line))
        except json.JSONDecodeError as error:
            yield Skip(place, f"not JSON ({error.msg.removesuffix(' at').lower()})")
        except ValueError as error:
            yield Skip(place, str(error))


def _is_one_value(file: File) -> bool:
    """Return whether the file is one JSON value, as opposed to one value a line."""
    if file.start().lstrip().startswith("[{"):
        return True
    filled = (line.strip() for _, line in file.lines() if line.strip())
    first, second = next(filled, ""), next(filled, "")
    holds_a_record_a_line = second.startswith("{") and second.endswith(("}", "},"))
    return first in ("[", "{") and not holds_a_record_a_line


def _too_deep(value: object) -> bool:
    level = [value]
    for _ in range(limits.JSON_DEPTH):
        level = [
            inner
            for outer in level
            if isinstance(outer, list | dict)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
        ]
    return any(isinstance(inner, list | dict) for inner in level)
