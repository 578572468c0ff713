"""Giving an agent that has come in a pod its place in society.toml. Comments are kept."""

from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT

from actors.time import MILLISECOND, MINUTE, Duration, Instant, spell, to_datetime
from habitat import config_file, registry
from habitat.errors import BadInput
from habitat.files import atomic
from habitat.home import homes
from habitat.settings import load, problems, values
from society.homes.pod import keys
from society.homes.pod.cargo import Cargo
from society.homes.pod.file import Pod


def planned(home: Path, cargo: Cargo) -> str | None:
    """society.toml with the agent in it, or None if it is there. Raises BadInput."""
    config, character = homes.load_config(home), cargo.character
    if cargo.name in config.agents:
        return None
    if taken := config.groups.get(load.fold(cargo.name)):
        raise BadInput(
            f"{home / load.FILE_NAME} has {taken[0]}, whose name clashes with {cargo.name}. "
            "Rename that agent if it has yet to run, or import the pod into another home."
        )
    document = tomlkit.parse(config.text.rstrip("\n") + "\n")
    agents = document[_spelling(document, "agents")]
    table = tomlkit.table() if isinstance(agents, AoT) else tomlkit.inline_table()
    table.update(name=cargo.name, spine=character.spine)
    table.update({key: _typed(span) for key, span in character if key.startswith("heartbeat")})
    if isinstance(agents, AoT):
        table.add(tomlkit.nl())
    agents.append(table)
    name = f"{home / load.FILE_NAME}, with {cargo.name} added,"
    seated = config_file.parse(text := document.as_string(), name)
    if found := registry.of(seated).problems(seated):
        raise problems.refusal(name, found)
    return text


def settle(home: Path, pod: Pod) -> bool:
    """What follows an arrival, outside the store. It may be done again after a crash.

    Returns whether society.toml has changed.
    """
    keys.install(home, pod.cargo.name, pod.key)
    if (text := planned(home, pod.cargo)) is not None:
        _write(home, text)
    return text is not None


def start_after(home: Path, time: Instant) -> Instant:
    """For a virtual society that has yet to run, so that the newcomer's time runs forward."""
    start = time + MINUTE - time % MINUTE
    document: Any = tomlkit.parse(config_file.load(home).text)
    document[_spelling(document, "society")]["start"] = to_datetime(start)
    _write(home, document.as_string())
    return start


def _spelling(document: MutableMapping[str, Any], key: str) -> str:
    return next(typed for typed in document if typed.lower() == key)


def _typed(span: Duration) -> str:
    is_exact = span >= MINUTE and values.duration(spell(span)) == span
    return spell(span) if is_exact else f"{span // MILLISECOND}ms"


def _write(home: Path, text: str) -> None:
    file = (home / load.FILE_NAME).resolve()
    with atomic.replacing(file, mode=file.stat().st_mode & 0o7777) as draft:
        draft.write_bytes(text.encode())
