"""Fills in the templates. They are linked from systemd/, a name that a wheel must not take."""

import grp
import os
import pwd
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import jinja2

from habitat.settings.load import Config
from society.ops.service import quoting
from society.runtime.care.settings import CARE
from society.runtime.units import TARGET, Units, marker

_TEMPLATES = Path(__file__).with_name("templates")
_USUAL_NAME = re.compile(r"[a-z_][\w-]*", re.ASCII)
_USUAL_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


class Account(NamedTuple):
    user: str
    group: str
    is_root: bool


def owner_of(home: Path) -> Account:
    """A system unit runs as whoever owns the home, so that their commands keep working in it."""
    found = home.stat()
    try:
        user, group = pwd.getpwuid(found.st_uid).pw_name, grp.getgrgid(found.st_gid).gr_name
    except KeyError:
        user = group = ""
    if not (_USUAL_NAME.fullmatch(user) and _USUAL_NAME.fullmatch(group)):
        user, group = str(found.st_uid), str(found.st_gid)
    return Account(user, group, is_root=found.st_uid == 0)


def render(
    units: Units, config: Config, secrets: Iterable[str], port: int | None
) -> dict[str, str]:
    """Each unit's text, by its name."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"plain": quoting.plain, "word": quoting.word}
    is_system = units.manager.is_system
    facts = {
        "units": units,
        "home": units.home,
        "marker": marker(units.home),
        "society": _society,
        "account": owner_of(units.home) if is_system else None,
        "private_tmp": is_system and not _needs_shared_tmp(units.home),
        "search_path": _search_path(),
        "credentials": {name: units.credentials_folder / name for name in secrets},
        "webhook": config.file[CARE].alert_webhook_env if config.file.society.live else None,
        "view_options": () if port is None else ("--port", port),
    }
    templates = {
        units.daemon: "daemon.service",
        units.view: "view.service",
        units.backup: "backup.service",
        units.timer: "backup.timer",
        units.alert: "alert.service",
        TARGET: TARGET,
    }
    return {
        name: environment.get_template(f"{template}.j2").render(facts, unit=Path(name).stem)
        for name, template in templates.items()
    }


def _society(*arguments: object) -> str:
    """-P keeps the working folder, for a user's unit their home, off the import path."""
    return quoting.command([sys.executable, "-P", "-m", "society", *arguments])


def _needs_shared_tmp(home: Path) -> bool:
    needed = (home, Path(sys.prefix).resolve(), Path(__file__).resolve())
    return any(path.is_relative_to(tmp) for path in needed for tmp in ("/tmp", "/var/tmp"))


def _search_path() -> str:
    """As it is now, so that the daemon finds the tools that `society doctor` found."""
    folders = dict.fromkeys([*os.get_exec_path(), *_USUAL_PATH])
    return os.pathsep.join(folder for folder in folders if folder.startswith("/"))
