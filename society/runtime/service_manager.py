"""The two service managers, the system's and a user's: their folders, and their commands."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from habitat.errors import Failure

SYSTEM_CONFIG = Path("/etc")
SYSTEM_RUNTIME = Path("/run")


@dataclass(frozen=True, slots=True)
class Manager:
    is_system: bool

    @property
    def config_folder(self) -> Path:
        if self.is_system:
            return SYSTEM_CONFIG
        return _named_by("XDG_CONFIG_HOME") or Path.home() / ".config"

    @property
    def unit_folder(self) -> Path:
        return self.config_folder / "systemd" / ("system" if self.is_system else "user")

    @property
    def runtime_folder(self) -> Path:
        """What a unit calls %t."""
        if self.is_system:
            return SYSTEM_RUNTIME
        return _named_by("XDG_RUNTIME_DIR") or SYSTEM_RUNTIME / "user" / str(os.geteuid())

    def command(self, program: str, *arguments: str) -> list[str]:
        return [program, *(() if self.is_system else ("--user",)), *arguments]

    def systemctl(self, *arguments: str) -> str:
        command = self.command("systemctl", *arguments)
        try:
            done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        except FileNotFoundError:
            raise Failure(_missing("systemctl")) from None
        if done.returncode != 0:
            raise Failure(f"`{' '.join(command)}` failed: {done.stderr.strip()}")
        return done.stdout

    def journalctl(self, *arguments: str) -> int:
        """It writes to our own output. Returns its exit status."""
        try:
            return subprocess.run(self.command("journalctl", *arguments)).returncode
        except FileNotFoundError:
            raise Failure(_missing("journalctl")) from None

    def properties(self, unit: str, *names: str) -> dict[str, str]:
        shown = self.systemctl("show", f"--property={','.join(names)}", unit)
        found = dict(line.partition("=")[::2] for line in shown.split("\n"))
        return {name: found.get(name, "") for name in names}

    def require_rights(self) -> None:
        if self.is_system and os.geteuid() != 0:
            raise Failure("Only root can change the system's units. Run this again with sudo.")


USER, SYSTEM = Manager(is_system=False), Manager(is_system=True)


def _named_by(variable: str) -> Path | None:
    path = Path(os.environ.get(variable, ""))
    return path if path.is_absolute() else None


def _missing(program: str) -> str:
    return f"{program} is not installed, so this machine has no systemd. Use `society run`."
