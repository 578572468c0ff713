"""How far beyond its home a config reaches."""

from habitat import registry
from habitat.errors import BadInput
from habitat.money.caps import NO_CAP
from habitat.settings.load import Config


def connects(config: Config) -> bool:
    """Whether it would speak to, or listen for, anyone beyond its home."""
    return config.file.society.live and any(each.connects(config) for each in registry.of(config))


def spends(config: Config) -> bool:
    """Whether anything that it uses may be billed: a model, an embedder or an outside mind."""
    return any(model.paid for model in config.models_in_use().values()) or _spends_beside(config)


def is_billed(config: Config) -> bool:
    """Whether it spends at a price above 0."""
    return _spends_beside(config) or any(m.is_billed for m in config.models_in_use().values())


def require_a_cap(config: Config) -> None:
    """To run. A home with none can still be read, and a server whose prices are 0 needs none."""
    if config.caps.daily is not None or config.caps.total is not None:
        return
    if all(agent.budget.agent_daily_cap is not None for agent in config.agents.values()):
        return
    if is_billed(config):
        raise BadInput(NO_CAP)


def _spends_beside(config: Config) -> bool:
    return any(each.spends(config) for each in registry.of(config))
