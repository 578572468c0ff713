"""A fork's society.toml: its parent's, comments and all, with what was asked for changed."""

import tomllib
from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit

from habitat import config_file
from habitat.errors import BadInput, suggest
from habitat.settings import load
from habitat.settings.load import Config, fold

Table = MutableMapping[str, Any]

_DEEPEST = 20


def setting(text: str) -> tuple[str, object]:
    """`KEY=VALUE` as typed. A value that is not TOML is text."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals):
        raise BadInput(f"--set {text!r} is not KEY=VALUE. Write it like budget.daily_income=5.")
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        return key, value


def changed(text: str, settings: Mapping[str, object], model: str | None, clock: str | None) -> str:
    if not settings and model is None and clock is None:
        return text
    document = tomlkit.parse(text)
    if model is not None:
        _set(document, "society.model", model)
        for agent in _get(document, "agents") or ():
            agent.pop(_spelling(agent, "model"), None)
    if clock is not None:
        _set(document, "society.clock", clock)
        if fold(clock) == "real":
            _get(document, "society").pop(_spelling(_get(document, "society"), "start"), None)
    for key, value in settings.items():
        _set(document, key, value)
    return tomlkit.dumps(document)


def in_dollars(micro_usd: int) -> str:
    """Exactly, as a config takes it."""
    whole, part = divmod(micro_usd, 1_000_000)
    return f"{whole}.{f'{part:06}'.rstrip('0'):0<2}"


def names(settings: Mapping[str, object], dotted: str) -> bool:
    """Whether they set this key, in any spelling, by itself or within its table."""
    table, _, key = dotted.rpartition(".")
    whole = _get(settings, table)
    inside = _get(whole, key) if isinstance(whole, Mapping) else None
    return _get(settings, dotted) is not None or inside is not None


def parsed(text: str) -> Config:
    return config_file.parse(text, f"The fork's {load.FILE_NAME}")


def _set(table: Table, dotted: str, value: object) -> None:
    """None removes the key."""
    *path, last = dotted.split(".")
    if len(path) > _DEEPEST:
        raise BadInput(f"{dotted[:60]}… has more parts than any key of {load.FILE_NAME}.")
    place: Any = table
    for depth, key in enumerate(path):
        if isinstance(place, list):
            place = _member(place, key, dotted)
        elif isinstance(place, MutableMapping):
            if _get(place, key) is None:
                place[key] = tomlkit.inline_table() if depth else tomlkit.table()
            place = _get(place, key)
    if not (last and isinstance(place, MutableMapping)):
        raise BadInput(
            f"{dotted} is no key of {load.FILE_NAME}. Write it like budget.daily_income, or "
            "agents.NAME.heartbeat."
        )
    if value is None:
        place.pop(_spelling(place, last), None)
    else:
        place[_spelling(place, last)] = value


def _member(tables: list[Any], key: str, dotted: str) -> Any:
    """An agent goes by its name, and any table of a list by its number, from 1."""
    known = {str(number): table for number, table in enumerate(tables, 1)}
    names = {str(_get(t, "name")): t for t in tables if isinstance(t, Mapping) and _get(t, "name")}
    if (found := {fold(k): t for k, t in (known | names).items()}.get(fold(key))) is None:
        raise BadInput(f"{dotted}: there is no {key!r}. {suggest(key, names or known)}")
    return found


def _get(table: Mapping[str, Any], key: str) -> Any:
    return table.get(_spelling(table, key))


def _spelling(table: Mapping[str, Any], key: str) -> str:
    def plain(name: str) -> str:
        return name.lower().replace("-", "_")

    return next((written for written in table if plain(written) == plain(key)), key)
