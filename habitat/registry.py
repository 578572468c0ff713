"""Finding a society's features. The kernel knows none of them by name."""

from functools import cache
from importlib import import_module

from habitat.feature import Features
from habitat.settings.load import Config

_PROGRAM = "society.builtin"
"""The module in which the program lists the folders of its own features."""


@cache
def built_in() -> Features:
    folders = import_module(_PROGRAM).FOLDERS
    return Features.ordered([import_module(f"{each}.feature").FEATURE for each in folders])


def of(config: Config) -> Features:
    """Return the features of a home that has this config."""
    return built_in()
