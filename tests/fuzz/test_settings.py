"""The TOML files that people write: configs, experiments and scenes."""

import json
import tomllib
import typing
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import example
from hypothesis import strategies as st
from pydantic import BaseModel

from habitat import config_file, registry
from habitat.home import homes
from society.homes import config_changes
from society.lab.experiment import file as experiments
from tests.fuzz.damage import damaged, fuzz, odd_values, read_or_refused, reshaped
from world.errors import Refused
from world.island import scene as island
from world.valley import scene as valley


def shipped(package, folder="."):
    found = sorted(Path(files(package) / folder).glob("*.toml"))
    return [file.read_text("utf-8") for file in found]


def keys_of(table, *path):
    for name, field in table.model_fields.items():
        yield (*path, name)
        origin, parts = typing.get_origin(field.annotation), typing.get_args(field.annotation)
        for part in (field.annotation, *parts):
            if isinstance(part, type) and issubclass(part, BaseModel):
                yield from keys_of(part, *path, name, *{dict: ["x"], tuple: [0]}.get(origin, ()))


def as_toml(value, top=True):
    if isinstance(value, dict):
        pairs = [f"{as_toml(key, False)} = {as_toml(part, False)}" for key, part in value.items()]
        return "\n".join(pairs) if top else f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(as_toml(part, False) for part in value)}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


def toml_like(texts):
    return damaged(*texts) | reshaped(*map(tomllib.loads, texts)).map(as_toml)


PRESETS = shipped("configs")
SMALL = {
    "agents": [{"name": "Ada"}],
    "events": [{"at": "1d", "say": "Hello."}],
    "models": {"x": {"provider": "rules"}},
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


def check_config(home, text):
    (home / "society.toml").write_text(text, "utf-8")
    with read_or_refused():
        config = homes.load_config(home)
        assert config.agents
        assert config_file.parse(config.text).file == config.file


@fuzz(toml_like(PRESETS))
def test_a_preset(home, text):
    check_config(home, text)


@fuzz(st.sampled_from(list(keys_of(registry.built_in().schema.file))), odd_values, examples=100)
def test_any_key_of_a_config(home, path, value):
    table = config = json.loads(json.dumps(SMALL))
    for key in path[:-1]:
        table = table[key] if key == 0 else table.setdefault(key, {})
    table[path[-1]] = value
    check_config(home, as_toml(config))


def test_a_date_with_dots_is_no_duration():
    config = config_file.parse(as_toml(SMALL | {"events": [{"at": "20.04.2026", "say": "Hello."}]}))
    assert config.file.events[0].at.isoformat() == "2026-04-20T00:00:00"


@example("budget." * 2_000 + "seed=5")
@fuzz(damaged("budget.daily_income=5", 'agents.Ada.reads=["Bo"]', "wake.steps = 3", "seed=2"))
def test_a_setting_for_a_fork(typed):
    text = '[[agents]]\nname = "Ada"\n[[agents]]\nname = "Bo"\n'
    with read_or_refused():
        key, value = config_changes.setting(typed)
        assert config_changes.parsed(config_changes.changed(text, {key: value}, None, None)).agents


@fuzz(toml_like(shipped("configs", "experiments")))
def test_an_experiment(home, text):
    with read_or_refused():
        assert experiments.parse(text, home / "trial.toml")


@fuzz(toml_like(shipped("world.island")), examples=15)
def test_an_island(text):
    with read_or_refused(Refused):
        assert isinstance(island.parse(text, "scene.toml"), island.Scene)


@fuzz(toml_like(shipped("world.valley")), examples=15)
def test_a_valley(text):
    with read_or_refused(Refused):
        assert isinstance(valley.parse(text, "scene.toml"), valley.Scene)
