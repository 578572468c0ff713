"""Finding a society's features. The kernel knows none of them by name."""

from collections.abc import Sequence
from functools import cache

from habitat import program
from habitat.feature import Feature, Features
from habitat.settings.load import Config


@cache
def built_in() -> Features:
    return Features.ordered(program.features())


def of(config: Config) -> Features:
    """Return the built-in features, and the config's plugins if they have been loaded."""
    return built_in() if config.plugins is None else with_added(config.plugins.features)


def with_added(added: Sequence[Feature]) -> Features:
    return Features.ordered((*built_in(), *added))
