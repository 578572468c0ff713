"""The files in configs/: presets for a new society.toml, and ready experiments."""

import itertools
import re
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from habitat.config_file import parse
from habitat.errors import BadInput, suggest
from habitat.settings.load import FILE_NAME
from habitat.store.db import FILE_NAME as STORE_NAME
from habitat.text import quote


def names() -> list[str]:
    return _names_in(files("configs"))


def experiments() -> list[str]:
    return _names_in(files("configs") / "experiments")


def experiment(typed: str) -> tuple[str, str]:
    """A ready experiment's name and text."""
    if (name := typed.strip().lower().replace("_", "-")) not in (known := experiments()):
        raise BadInput(f"There is no file or ready experiment {typed!r}. {suggest(typed, known)}")
    return name, (files("configs") / "experiments" / f"{name}.toml").read_text("utf-8")


def text_of(preset: str, *, model: str | None = None, clock: str | None = None) -> str:
    if (name := preset.strip().lower()) not in names():
        raise BadInput(f"There is no preset {preset!r}. {suggest(preset, names())}")
    text = (files("configs") / f"{name}.toml").read_text("utf-8")
    for key, value in (("model", model), ("clock", clock and clock.lower())):
        if value is not None:
            text = _with(text, key, value.strip())
    return text


def write(home: Path, preset: str, *, model: str | None = None, clock: str | None = None) -> Path:
    text, path = text_of(preset, model=model, clock=clock), home / FILE_NAME
    parse(text, f"The preset {preset}")
    if path.exists() or (home / STORE_NAME).exists():
        raise BadInput(f"{home} already holds a society. Run that one, or name another folder.")
    if home.exists() and not home.is_dir():
        raise BadInput(f"{home} is a file. Name a folder.")
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def is_unchanged(home: Path, preset: str, model: str | None) -> bool:
    path = home / FILE_NAME
    return path.is_file() and path.read_bytes() == text_of(preset, model=model).encode()


def free_name(home: Path) -> Path:
    numbered = (home.with_name(f"{home.name}-{number}") for number in itertools.count(2))
    return next(path for path in itertools.chain([home], numbered) if not path.exists())


def _names_in(folder: Traversable) -> list[str]:
    found = (file.name for file in folder.iterdir())
    return sorted(name.removesuffix(".toml") for name in found if name.endswith(".toml"))


def _with(text: str, key: str, value: str) -> str:
    """Every preset sets both keys under [society], its first table."""
    return re.sub(f'(?m)^{key} = "[^"]*"', lambda _: f"{key} = {quote(value)}", text, count=1)
