"""The units of one home: what they are called, and how they are found again."""

import hashlib
import os
import re
import shlex
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from society.runtime.service_manager import SYSTEM, USER, Manager

TARGET = "society.target"

_LONGEST_SLUG = 40


@dataclass(frozen=True, slots=True)
class Units:
    manager: Manager
    home: Path
    name: str
    """Such as society-town. It has no dot, so no home's units can take another's names."""

    @property
    def daemon(self) -> str:
        return f"{self.name}.service"

    @property
    def view(self) -> str:
        return f"{self.name}.view.service"

    @property
    def backup(self) -> str:
        return f"{self.name}.backup.service"

    @property
    def timer(self) -> str:
        return f"{self.name}.backup.timer"

    @property
    def alert(self) -> str:
        return f"{self.name}.alert.service"

    @property
    def all(self) -> tuple[str, ...]:
        return self.daemon, self.view, self.backup, self.timer, self.alert

    @property
    def enabled(self) -> tuple[str, ...]:
        """Those that the target starts."""
        return self.daemon, self.view, self.timer

    @property
    def start_command(self) -> str:
        command = " ".join(self.manager.command("systemctl", "start", self.name))
        return f"sudo {command}" if self.manager.is_system else command

    @property
    def link_file(self) -> str:
        return f"{self.name}.link"

    @property
    def credentials_folder(self) -> Path:
        """Not in the home, which gets forked, backed up and published."""
        return self.manager.config_folder / "society" / "credentials" / self.name


def marker(home: Path) -> str:
    """The line by which a unit is known to be this home's. systemd ignores keys that begin X-."""
    return f"X-SocietyHome={_digest(home)}"


def installed(home: Path) -> Units | None:
    """The home need not exist any more."""
    found = (_in_folder(home.resolve(), each, each.unit_folder) for each in (USER, SYSTEM))
    return next(filter(None, found), None)


def start_command(home: Path) -> str:
    """A service that is run by hand lacks its keys, and nothing restarts it."""
    units = installed(home)
    return units.start_command if units else f"society run {shlex.quote(str(home))}"


def named(home: Path, manager: Manager, folder: Path) -> Units:
    """After the home's folder; with a digest of its path too, where that would not be enough."""
    home = home.resolve()
    if known := _in_folder(home, manager, folder):
        return known
    letters = unicodedata.normalize("NFKD", home.name).encode("ascii", "ignore").decode()
    slug = "-".join(re.findall(r"\w+", letters.lower()))[:_LONGEST_SLUG].rstrip("-")
    name = f"society-{slug}"
    if not slug or os.path.lexists(folder / f"{name}.service"):
        name = f"{name.rstrip('-')}-{_digest(home)[:6]}"
    return Units(manager, home, name)


def daemons_in(folder: Path) -> list[Path]:
    return [file for file in sorted(folder.glob("society-*.service")) if "." not in file.stem]


def _in_folder(home: Path, manager: Manager, folder: Path) -> Units | None:
    for file in daemons_in(folder):
        if os.access(file, os.R_OK) and marker(home).encode() in file.read_bytes():
            return Units(manager, home, file.stem)
    return None


def _digest(home: Path) -> str:
    return hashlib.sha256(os.fsencode(home)).hexdigest()[:16]
