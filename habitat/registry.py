"""Finding a society's features. The kernel knows none of them by name."""

from collections.abc import Sequence
from functools import cache

from habitat import plugin_limits, program
from habitat.feature import Feature, Features
from habitat.settings.load import Config


@cache
def built_in() -> Features:
    return Features.ordered(program.features())


def of(config: Config, *, may_connect: bool = True) -> Features:
    """Return the built-in features, and the config's plugins if they have been loaded.

    A built-in feature looks at `Society.is_live` itself. A plugin is not relied on to do so.
    """
    if config.plugins is None:
        return built_in()
    is_live = may_connect and config.file.society.live
    return with_added(
        [
            plugin_limits.disconnected(each) if not is_live and each.connects(config) else each
            for each in config.plugins.features
        ]
    )


def with_added(added: Sequence[Feature]) -> Features:
    return Features.ordered((*built_in(), *added))
