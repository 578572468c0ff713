"""How far beyond its home a config reaches."""

from habitat.errors import BadInput
from habitat.money.caps import NO_CAP
from habitat.settings.load import Config, fold


def has_outside_channels(config: Config) -> bool:
    return any((table.kind or name) != "commons" for name, table in config.file.channels.items())


def connects(config: Config) -> bool:
    """Whether it would speak to, or listen for, anyone beyond its home."""
    file = config.file
    strangers = file.feeds or file.webhooks.senders or file.bridge.peers
    monitors = file.care.metrics_port or file.care.alert_webhook_env
    return file.society.live and bool(has_outside_channels(config) or strangers or monitors)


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
    agents = config.agents.values()
    embedders = {fold(agent.memory.embedder) for agent in agents if agent.memory.enabled}
    return any(agent.outside for agent in agents) or any(
        table.input_price for name, table in config.file.models.items() if fold(name) in embedders
    )
