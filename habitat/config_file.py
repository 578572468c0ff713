"""Reading society.toml, with the settings of the features that it has."""

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from habitat import plugins, registry
from habitat.errors import BadInput
from habitat.settings import nesting
from habitat.settings.load import FILE_NAME, MAX_BYTES, Config, build, fold_keys
from habitat.settings.schema import is_free_key, schema_with
from habitat.settings.table import Scope, Setting
from habitat.text import read_text


def load(home: Path) -> Config:
    path = home / FILE_NAME
    if not path.is_file():
        if home.name == FILE_NAME and home.is_file():
            raise BadInput(f"{home} is a file. Name its folder: {home.parent}")
        raise BadInput(f"{home} has no {FILE_NAME}. Make one with: society init {home}")
    return parse(read_text(path, max_bytes=MAX_BYTES), str(path))


def parse(text: str, file_name: str = FILE_NAME) -> Config:
    """Run no plugin. If any are named, keys that they may have added are left unchecked."""
    settings = registry.built_in().settings
    return build(text, schema_with((*settings, *_left_to_plugins(text, file_name))), file_name)


def parse_stored(text: str) -> Config:
    """Return a config that a home once took in, though it may have lost a feature since."""
    settings = (*registry.built_in().settings, *_unknown_keys(text, needs_plugins=False))
    return build(text, schema_with(settings))


def with_plugins(config: Config, folder: Path, file_name: str = FILE_NAME) -> Config:
    """Run the code that the config names, and check the config against the settings it adds."""
    if (loaded := plugins.load(config, folder)) is None:
        return config
    checked = build(config.text, registry.with_added(loaded.features).schema, file_name)
    return replace(checked, plugins=loaded)


def _left_to_plugins(text: str, file_name: str) -> Iterator[Setting[Any]]:
    if "plugins" not in text.lower():
        return
    nesting.check(text, file_name)
    yield from _unknown_keys(text, needs_plugins=True)


def _unknown_keys(text: str, *, needs_plugins: bool) -> Iterator[Setting[Any]]:
    schema = registry.built_in().schema
    try:
        written = fold_keys(tomllib.loads(text), schema.file)
        is_open = not needs_plugins or written["society"]["plugins"]
        agents = [dict(each) for each in written["agents"]] if is_open else []
    except (ValueError, RecursionError, KeyError, TypeError):
        return  # `build` says what is wrong.
    of_agents = {key for agent in agents for key in agent}
    for scope, table, keys in (
        (Scope.SOCIETY, schema.file, written if agents else ()),
        (Scope.AGENT, schema.agent, of_agents),
    ):
        unknown = {key.lower().replace("-", "_") for key in keys}
        yield from (_unchecked(key, scope) for key in sorted(unknown) if is_free_key(key, table))


@cache
def _unchecked(key: str, scope: Scope) -> Setting[Any]:
    return Setting(key, Any, scope, None)
