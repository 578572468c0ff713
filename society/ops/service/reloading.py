"""Whether a changed society.toml could take over, as far as can be told without starting it."""

import os
from collections.abc import Iterator
from pathlib import Path

from habitat import registry, sockets
from habitat.errors import BadInput
from habitat.home import homes, recording, roster
from habitat.home.reach import require_a_cap
from habitat.secrets import Scrubber
from habitat.settings.load import Config
from society.models.engines import describe, key_for
from society.models.rules import Rules


def vetted(home: Path) -> Config:
    """Raises BadInput. It may wait on the network, and needs a thread with no event loop."""
    config = homes.load_config(home, runs_plugins=True)
    recording.refuse_calls(home, config.models_in_use())
    require_a_cap(config)
    sees_keys = not _are_keys_hidden()
    keys = homes.find_secrets(config) if sees_keys else {}
    roster.check_storable(config, keys)
    with homes.snapshot(home) as db:
        roster.check_fit(db, config)
        in_force = roster.config_in_force(db)
    for name, model in config.models_in_use().items():
        if sees_keys:
            key_for(name, model, keys)
        describe(name, model, Rules())
    if in_force is None or in_force.file != config.file:
        found = _new_errors(home, config, in_force) if sees_keys else []
        if found := [*found, *_taken_ports(config, in_force)]:
            raise BadInput(Scrubber(keys.values()).text("\n".join(found)))
    return config


def _are_keys_hidden() -> bool:
    """Some versions of systemd show a confined ExecReload= none of its unit's credentials.

    What needs them is then left to the daemon, which vets the config again.
    """
    if not (folder := os.environ.get("CREDENTIALS_DIRECTORY")):
        return False
    try:
        return not any(Path(folder).iterdir())
    except OSError:
        return True


def _new_errors(home: Path, config: Config, in_force: Config | None) -> list[str]:
    """A server that is down in any case must not stand in the way of a lower cap."""
    errors = _errors(home, config)
    old = _errors(home, in_force) if errors and in_force else []
    return [error for error in errors if error not in old]


def _errors(home: Path, config: Config) -> list[str]:
    keys = homes.find_secrets(config)
    findings = (each for part in registry.of(config) for each in part.diagnose(home, config, keys))
    return [f"{each.subject}: {each.text}" for each in findings if each.level == "error"]


def _taken_ports(config: Config, in_force: Config | None) -> Iterator[str]:
    ours = {port for _, _, port in _listeners(in_force)} if in_force else set()
    for key, host, port in _listeners(config):
        if port not in ours:
            try:
                sockets.listen(host, port).close()
            except sockets.CannotListen as error:
                yield f"{key} = {port} cannot be listened on at {host}: {error.reason}."


def _listeners(config: Config) -> Iterator[tuple[str, str, int]]:
    for feature in registry.of(config) if config.file.society.live else ():
        yield from feature.listens(config)
