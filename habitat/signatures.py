"""Refusing a plugin's function when it is declared, if Society could not call it later."""

import inspect
from collections.abc import Callable
from typing import Any

from habitat.errors import BadInput


def check_arguments(what: str, function: Callable[..., Any], count: int) -> None:
    try:
        inspect.signature(function).bind(*[None] * count)
    except TypeError:
        raise BadInput(f"{what} must take {count} argument{'s' * (count != 1)}.") from None
    except ValueError:  # A function that is written in C may have no signature.
        pass


def check_function(what: str, function: object, count: int, *, is_async: bool = False) -> None:
    if not callable(function):
        raise BadInput(f"{what} must be a function, not a {type(function).__name__}.")
    if inspect.isasyncgenfunction(function):
        raise BadInput(f"{what} cannot be an async generator. A service is an asynccontextmanager.")
    if inspect.iscoroutinefunction(function) != is_async:
        raise BadInput(f"{what} must be written with `{'async ' * is_async}def`.")
    check_arguments(what, function, count)
