"""The secrets that a society needs, as files that systemd hands to its units."""

import getpass
import os
import re
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from habitat import secrets
from habitat.errors import BadInput
from habitat.files import copies
from habitat.memory.settings import MEMORY
from habitat.settings.load import HUB_TOKEN, Config
from habitat.settings.models import is_gguf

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


def wanted(config: Config, folder: Path, offered: Collection[str] = ()) -> list[str]:
    """Those that are needed, and the hub's token if there is one: a unit may download a model."""
    embedders = {settings[MEMORY].embedder for settings in config.agents.values()}
    may_be_gated = any("/" in embedder for embedder in embedders) or any(
        model.provider == "local" and not is_gguf(model.model or "")
        for model in config.models_in_use().values()
    )
    is_given = HUB_TOKEN in offered or secrets.find([HUB_TOKEN], os.environ)
    has_token = is_given or not missing(folder, [HUB_TOKEN])
    return sorted({*_needed(config), *([HUB_TOKEN] if may_be_gated and has_token else [])})


def missing(folder: Path, names: Iterable[str]) -> list[str]:
    return [name for name in names if not (folder / name).is_file()]


def gather(folder: Path, names: Sequence[str], offered: Sequence[str]) -> dict[str, str]:
    """Those to be kept anew. None need be on a command line, which sudo and shells log."""
    if not {*offered} <= {*names}:  # What was given is not quoted: it may be a key itself.
        needs = ", ".join(names) or "none"
        raise BadInput(f"--key takes the name of a key that the service needs: {needs}.")
    found = secrets.find(names, os.environ) | {name: _ask(name) for name in offered}
    lacking = missing(folder, [name for name in names if name not in found])
    if lacking and not sys.stdin.isatty():
        raise BadInput(
            f"The service needs {', '.join(lacking)}. Run this on a terminal, which asks for "
            f"each, or pipe one in with --key {lacking[0]}."
        )
    return found | {name: _ask(name) for name in lacking}


def _ask(name: str) -> str:
    try:
        typed = getpass.getpass(f"{name} (not shown): ") if sys.stdin.isatty() else input()
    except (EOFError, UnicodeDecodeError):
        typed = ""
    if not typed.strip():
        raise BadInput(f"No {name} was given.")
    return typed.strip()


def keep(folder: Path, found: Mapping[str, str]) -> None:
    for name, secret in found.items():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        copies.write_whole(folder / name, os.fsencode(secret), mode=0o600)
    copies.sync(folder, found)
