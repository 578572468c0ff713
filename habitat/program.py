"""Where the kernel finds the program's own features. It knows none of them by name."""

from functools import cache
from importlib import import_module
from typing import Any

_PROGRAM = "society.builtin"
"""The module in which the program lists the folders of its own features."""


@cache
def features() -> tuple[Any, ...]:
    """Return each built-in Feature, as listed."""
    folders = import_module(_PROGRAM).FOLDERS
    return tuple(import_module(f"{each}.feature").FEATURE for each in folders)
