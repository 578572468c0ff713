"""Where a file lives, what it held when we last saw it, and how to replace it safely."""

import hashlib
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from habitat import events
from habitat.store import Db, Store

IN_THE_WAY = (IsADirectoryError, NotADirectoryError, FileExistsError, PermissionError)
"""Faults of one place, which unlike those of the disk are no reason to stop anyone."""


class Copy(NamedTuple):
    through: int = 0
    """The id of the last row that the file holds."""
    mark: str | None = None
    """Recognises its content."""
    next_mark: str | None = None
    """The same for what we were about to write, in case we crashed while doing so."""


def place(agent: str, path: str) -> str:
    """Relative to the home."""
    return f"agents/{agent}/{path}" if agent else path


def known(db: Db, where: str) -> Copy:
    row = db.row("SELECT through, mark, next_mark FROM copies WHERE path = ?", where)
    return Copy() if row is None else Copy._make(row)


def remember(store: Store, where: str, copy: Copy) -> None:
    store.note("REPLACE INTO copies VALUES (?, ?, ?, ?)", where, *copy)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def write_whole(file: Path, data: bytes) -> None:
    draft = file.with_name(f".{file.name}.part")
    with open_in_its_folder(draft, "wb") as opened:
        opened.write(data)
    draft.replace(file)


def open_in_its_folder(file: Path, mode: Literal["wb", "ab"]) -> BinaryIO:
    """The folder is made if it is missing."""
    try:
        return file.open(mode)
    except FileNotFoundError:
        file.parent.mkdir(parents=True, exist_ok=True)
        return file.open(mode)


def report_obstacle(store: Store, where: str, obstacle: OSError) -> None:
    told = f"Cannot write {where}: {obstacle.strerror}. The store has it."
    store.transact(events.alert_once, f"file/{where}", told)


def set_aside(file: Path) -> Path:
    """Keep what someone put where we have to write."""
    number = 1
    while (kept := file.with_name(f".{file.name}.kept-{number}")).exists():
        number += 1
    return file.rename(kept)
