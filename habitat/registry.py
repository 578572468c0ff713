"""Finding a society's features. The kernel knows none of them by name."""

from functools import cache

from habitat import program
from habitat.feature import Features
from habitat.settings.load import Config


@cache
def built_in() -> Features:
    return Features.ordered(program.features())


def of(config: Config) -> Features:
    """Return the features of a home that has this config."""
    return built_in()
