"""Copying a home as it is now. The copy goes on from there on its own."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from actors.time import MILLISECOND
from habitat import documents, prompts
from habitat.errors import BadInput
from habitat.locks import home_lock
from habitat.store import FILE_NAME
from society import home as homes
from society.config import load

_NEVER_COPIED = {FILE_NAME, f"{FILE_NAME}-wal", f"{FILE_NAME}-shm", ".lock", ".turnstile"}
_WRITTEN_BY_A_DAEMON = {"agents", "digests", "cache", documents.DOCTRINE}
_LINKED_FROM_BYTES = 100_000_000


def fork(home: Path, new: Path) -> bool:
    """Returns whether a daemon was running. The new folder appears whole, or not at all."""
    load.load(home)
    if new.resolve().is_relative_to(home.resolve()):
        raise BadInput(f"{new} is inside {home}. Name a folder beside it.")
    if new.exists() and (not new.is_dir() or any(new.iterdir())):
        raise BadInput(f"{new} already exists. Name a new folder.")
    homes.snapshot(home).close()  # It migrates an old store, for which it needs the lock.
    new.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(prefix=".fork-", dir=new.parent) as scratch,
        home_lock(home, patience=200 * MILLISECOND) as is_idle,
    ):
        copy = Path(scratch, "home")
        _copy_files(home, copy, is_idle=is_idle)
        if (home / FILE_NAME).is_file():
            with homes.snapshot(home) as db, closing(sqlite3.connect(copy / FILE_NAME)) as store:
                db.connection.backup(store)
                if not is_idle:
                    store.execute("DELETE FROM copies")
                    store.commit()
        copy.rename(new.resolve())
    return not is_idle


def _copy_files(home: Path, copy: Path, *, is_idle: bool) -> None:
    """What a running daemon writes may be ahead of the store, so the copy writes its own."""
    skipped = _NEVER_COPIED if is_idle else _NEVER_COPIED | _WRITTEN_BY_A_DAEMON
    shutil.copytree(
        home,
        copy,
        symlinks=True,
        ignore=lambda folder, _: skipped if Path(folder) == home else (),
        copy_function=_copy_or_link,
    )
    for overrides in () if is_idle else home.glob(f"agents/*/{prompts.FOLDER}"):
        shutil.copytree(overrides, copy / overrides.relative_to(home), symlinks=True)


def _copy_or_link(source: str, target: str) -> None:
    """A model's weights may lie in the home. They are large, and never written."""
    file = Path(source)
    if file.suffix in (".gguf", ".onnx") and file.stat().st_size >= _LINKED_FROM_BYTES:
        Path(target).symlink_to(file.resolve())
    elif file.is_file():
        shutil.copy2(source, target)
