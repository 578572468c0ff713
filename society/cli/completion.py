"""What a shell offers beside commands, options and files: agents, tables, presets and so on."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from habitat.errors import BadInput, Failure

Choices = Callable[[Mapping[str, Any]], Iterable[str]]
"""Returns the completions, given the arguments typed so far."""


def attach(command: Any) -> None:
    """Give each parameter its completions, by its name, so that new commands get them too."""
    for parameter in command.params:
        if choices := _CHOICES.get(parameter.name):
            parameter._custom_shell_complete = partial(_complete, choices)
    for inner in getattr(command, "commands", {}).values():
        attach(inner)


def _complete(choices: Choices, context: Any, _: object, begun: str) -> list[str]:
    return [c for c in choices(context.params) if c.casefold().startswith(begun.casefold())]


def _agents(typed: Mapping[str, Any]) -> Iterable[str]:
    from habitat import config_file

    try:
        return config_file.load(Path(typed.get("home") or ".").expanduser()).agents
    except (BadInput, OSError):
        return ()


def _tables(typed: Mapping[str, Any]) -> Iterable[str]:
    import sqlite3

    from habitat.store import declared
    from habitat.store.db import Db

    try:
        with Db.snapshot(Path(typed.get("home") or ".").expanduser()) as db:
            return declared.exports_of(db)
    except (BadInput, Failure, sqlite3.Error):
        return declared.exports_of(None)


def _presets(_: object) -> Iterable[str]:
    from society.runtime import presets

    return presets.names()


_CHOICES: Mapping[str, Choices] = {
    "agent": _agents,
    "agents": _agents,
    "subject": lambda typed: () if typed.get("subject") else _agents(typed),
    "table": _tables,
    "preset": _presets,
    "model": lambda _: ("local", "rules"),
    "clock": lambda _: ("real", "virtual"),
}
