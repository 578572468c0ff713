"""A folder of backups: their names, their order, and pruning."""

import hashlib
import os
import re
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from actors.time import SECOND, Instant, to_datetime, to_instant

FOLDER = "backups"

_NAME = re.compile(r"(?P<home>.+)-(?P<time>\d{8}T\d{6}Z)(?P<kind>-[a-z-]+)?\.tar\.gz")
_STAMP = "%Y%m%dT%H%M%SZ"


class BackupKind(StrEnum):
    USUAL = ""
    BEFORE_UPGRADE = "-before-upgrade"
    DAMAGED = "-damaged"


class Backup(NamedTuple):
    time: Instant
    kind: BackupKind
    file: Path


class BackupFolder:
    """Homes may share a folder outside them, and each then sees only its own."""

    def __init__(self, home: Path, folder: Path | None = None) -> None:
        place = home.resolve()
        self.folder = folder or home / FOLDER
        self._is_shared = self.folder.resolve() != (place / FOLDER)
        name = re.sub(r"[^\w-]", "_", place.name)[:40]
        self._prefix = f"{name}-{hashlib.sha256(os.fsencode(place)).hexdigest()[:6]}"

    def listed(self) -> list[Backup]:
        """Oldest first."""
        return sorted(filter(None, map(self._ours, self.folder.glob("*.tar.gz"))))

    def newest(self) -> Backup | None:
        return next(
            (each for each in self.listed()[::-1] if each.kind is not BackupKind.DAMAGED), None
        )

    def sound_of_any_home(self) -> set[Path]:
        return {*self.folder.glob("*.tar.gz")} - {
            *self.folder.glob(f"*{BackupKind.DAMAGED}.tar.gz")
        }

    def place_for(self, kind: BackupKind, now: Instant) -> Path:
        """It sorts last even if the clock has been set back, or it would be pruned first."""
        time = max([now, *(each.time + SECOND for each in self.listed())])
        return self.folder / f"{self._prefix}-{to_datetime(time):{_STAMP}}{kind}.tar.gz"

    def prune(self, kind: BackupKind, keep: int) -> int:
        old = [each for each in self.listed() if each.kind is kind][:-keep]
        for each in old:
            each.file.unlink()
        return len(old)

    def _ours(self, file: Path) -> Backup | None:
        name = _NAME.fullmatch(file.name)
        if name is None or (self._is_shared and name["home"] != self._prefix):
            return None
        try:
            time, kind = datetime.fromisoformat(name["time"]), BackupKind(name["kind"] or "")
        except ValueError:
            return None
        return Backup(to_instant(time), kind, file)
