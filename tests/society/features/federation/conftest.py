import pytest
from typer.testing import CliRunner

from society.cli import build
from tests.escape import SECRETS


@pytest.fixture(autouse=True)
def bridge_secret(monkeypatch):
    for name, secret in SECRETS.items():
        monkeypatch.setenv(name, secret)


@pytest.fixture
def society():
    """The command, without the cost of a process."""

    def command(*arguments, env=None):
        done = CliRunner().invoke(build(), [*map(str, arguments)], env=env, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done

    return command
