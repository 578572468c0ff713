"""Fitting what a model wrote to a shape, where its meaning is plain and only the form is off."""

import re
from contextlib import suppress
from copy import deepcopy
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from habitat.model import loose_json

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

M = TypeVar("M", bound=BaseModel)

_SMALL_OVERRUN = 1.5
_LABELLED_NUMBER = re.compile(
    r"(?:entry|message|item|page|result|no\.?)? ?#?(\d{1,9})", re.IGNORECASE
)
_ROUNDS = 3
"""Mending one slip may reveal another, as when a list was given as text."""


class Mended(NamedTuple, Generic[M]):
    value: M
    plain: dict[str, Any]
    """The dictionary that finally validated."""
    losses: list[str]
    """A sentence for each part of the model's text that was cut."""


def fit(shape: type[M], written: dict[str, Any]) -> Mended[M]:
    """Validate what a model wrote, mending slips of form. Raise ValidationError for the rest."""
    # Strict schemas make a model write null for what it would leave out.
    plain = {key: item for key, item in written.items() if item is not None}
    losses: list[str] = []
    for _ in range(_ROUNDS):
        try:
            return Mended(shape.model_validate(plain), plain, losses)
        except ValidationError as error:
            plain = deepcopy(plain)
            for problem in error.errors():
                with suppress(LookupError, TypeError):  # Its place is a union's, or has moved.
                    _mend(plain, problem, losses)
    return Mended(shape.model_validate(plain), plain, losses)


def trimmed(text: str, most: int) -> str:
    """Return the text cut at a word's end to `most` characters, with an ellipsis."""
    if len(text) <= most:
        return text
    start = text[: most - 1]
    return (start.rpartition(" ")[0].rstrip(" ,;:") or start) + "…"


def _mend(root: dict[str, Any], problem: "ErrorDetails", losses: list[str]) -> None:
    *path, key = problem["loc"] or ("",)
    holder: Any = root
    for step in path:
        holder = holder[step]
    value, limits = holder[key], problem.get("ctx", {})
    name = ".".join(map(str, problem["loc"]))
    match problem["type"], value:
        case _, None:
            del holder[key]
        case "string_too_long", str() if len(value) <= limits["max_length"] * _SMALL_OVERRUN:
            holder[key] = trimmed(value, most := limits["max_length"])
            losses.append(f"{name} was cut from {len(value):,} characters to its limit, {most:,}.")
        case "too_long", list():
            holder[key] = value[: (most := limits["max_length"])]
            losses.append(f"Of the {len(value)} items of {name}, only the first {most} were kept.")
        case "literal_error" | "enum", str():
            choices = {each.casefold(): each for each in re.findall("'(.*?)'", limits["expected"])}
            holder[key] = choices[value.strip().casefold()]
        case "int_parsing", str() if labelled := _LABELLED_NUMBER.fullmatch(value.strip()):
            holder[key] = int(labelled[1])
        case "string_type", int() | float() if not isinstance(value, bool):
            holder[key] = str(value)
        case "list_type" | "tuple_type" | "model_type" | "dict_type", str() if _is_json(value):
            holder[key] = loose_json.strict(value)
        case "list_type" | "tuple_type", _:
            holder[key] = [] if value == "" else [value]


def _is_json(text: str) -> bool:
    try:
        return isinstance(loose_json.strict(text), list | dict)
    except loose_json.NotJson:
        return False
