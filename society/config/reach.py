"""How far beyond its home a config reaches."""

from society.config.load import Config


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
    agents, tables = config.agents.values(), config.file.models
    embedders = {agent.memory.embedder for agent in agents if agent.memory.enabled}
    return (
        any(model.paid for model in config.models_in_use().values())
        or any(tables[name].input_price for name in embedders & tables.keys())
        or any(agent.outside for agent in agents)
    )
