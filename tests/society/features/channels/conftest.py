import pytest

from tests.servers.discord import DiscordServer
from tests.society.features.channels.village import TOKENS


@pytest.fixture
def server(monkeypatch):
    """Pauses that spare the real Discord are cut short."""
    for name, token in TOKENS.items():
        monkeypatch.setenv(name, token)
    monkeypatch.setattr("world.channels.discord.bot._BETWEEN_IDENTIFIES", 0)
    monkeypatch.setattr("world.channels.discord.bot._QUIET_AFTER_THE_LAST_SERVER", 0.05)
    monkeypatch.setattr("society.features.channels.host._LONGEST_PAUSE", 50_000)
    monkeypatch.setattr("society.features.channels.outbox_sender._ROUND", 100_000)
    with DiscordServer() as started:
        yield started
    assert started.rejections == []
