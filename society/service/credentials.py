"""The secrets that a society needs, as files that systemd hands to its units."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from habitat import secrets
from habitat.errors import BadInput
from society.config.load import HUB_TOKEN, Config
from society.config.models import is_gguf

_NAME = re.compile(r"\w[\w.-]{0,254}", re.ASCII)


def _needed(config: Config) -> list[str]:
    """The keys of the models in use, and every other variable that the config names."""
    of_models = {model.key_name for model in config.file.models.values()}
    in_use = {model.key_name for model in config.models_in_use().values() if model.needs_key}
    names = sorted(filter(None, (config.variables_named() - of_models) | in_use))
    for name in names:
        if not _NAME.fullmatch(name):
            raise BadInput(f"{name!r} cannot name a credential. Use letters, digits and _.")
    return names


def wanted(config: Config, folder: Path) -> list[str]:
    """Those that are needed, and the hub's token if there is one: a unit may download a model."""
    embedders = {settings.memory.embedder for settings in config.agents.values()}
    may_be_gated = any("/" in embedder for embedder in embedders) or any(
        model.provider == "local" and not is_gguf(model.model or "")
        for model in config.models_in_use().values()
    )
    has_token = secrets.find([HUB_TOKEN], os.environ) or not missing(folder, [HUB_TOKEN])
    return sorted({*_needed(config), *([HUB_TOKEN] if may_be_gated and has_token else [])})


def missing(folder: Path, names: Iterable[str]) -> list[str]:
    return [name for name in names if not (folder / name).is_file()]


def keep(folder: Path, found: Mapping[str, str]) -> None:
    for name, secret in found.items():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = folder / f".{name}.new"
        draft.touch(mode=0o600)
        draft.write_bytes(os.fsencode(secret))
        draft.replace(folder / name)
