import pytest

from actors.time import MILLISECOND
from society.runtime.care import machine, webhook
from tests.servers import ChatServer
from tests.society.runtime.care.hook import listening


@pytest.fixture
def hook(monkeypatch):
    monkeypatch.setattr(webhook, "ROUND", 20 * MILLISECOND)
    monkeypatch.setattr(machine, "ROUND", 20 * MILLISECOND)
    monkeypatch.setattr(machine, "LOW_BYTES", 0)
    with listening() as hook:
        monkeypatch.setenv("ALERT_HOOK", hook.address)
        yield hook


@pytest.fixture
def server(monkeypatch):
    with ChatServer() as server:
        for name, key in server.env.items():
            monkeypatch.setenv(name, key)
        yield server
