"""Copying a home as it is now. The copy goes on from there on its own."""

import os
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
_WORKSPACE_DEPTH = 3  # agents/NAME/workspace. Links inside it are never followed.
_LINKED_FROM_BYTES = 100_000_000


def fork(home: Path, new: Path) -> bool:
    """Returns whether a daemon was running. The new folder appears whole, or not at all."""
    scene = load.load(home).file.world.scene
    if new.resolve().is_relative_to(home.resolve()):
        raise BadInput(f"{new} is inside {home}. Name a folder beside it.")
    if new.exists() and (not new.is_dir() or any(new.iterdir())):
        raise BadInput(f"{new} already exists. Name a new folder.")
    if scene is not None and _is_lost(Path(scene).expanduser(), home, new):
        raise BadInput(
            f"A copy in {new} would not find the scene {scene!r}, which lies outside {home}. "
            "Move it into the home, or give its whole path under [world]."
        )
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


def _is_lost(file: Path, home: Path, new: Path) -> bool:
    leaves_home = Path(os.path.normpath(file)).parts[:1] == ("..",)
    return leaves_home and (new / file).resolve() != (home / file).resolve()


def _copy_files(home: Path, copy: Path, *, is_idle: bool) -> None:
    """What a running daemon writes may be ahead of the store, so the copy writes its own."""
    skipped = _NEVER_COPIED if is_idle else _NEVER_COPIED | _WRITTEN_BY_A_DAEMON
    copy.mkdir()
    shutil.copymode(home, copy)
    wanted = [path for path in home.iterdir() if path.name not in skipped]
    for path in wanted if is_idle else [*wanted, *home.glob(f"agents/*/{prompts.FOLDER}")]:
        _copy(home, path.relative_to(home), copy)


def _copy(home: Path, name: Path, copy: Path) -> None:
    """A link that a daemon would write through is followed, or the copy would write in its parent.

    Any other stays a link, to the copy's own file or to the same one outside.
    """
    source, target = home / name, copy / name
    target.parent.mkdir(parents=True, exist_ok=True)
    is_written = name.parts[0] in _WRITTEN_BY_A_DAEMON and len(name.parts) <= _WORKSPACE_DEPTH
    if source.is_symlink() and not is_written:
        place, root = Path(os.path.realpath(source)), home.resolve()
        if place.is_relative_to(root):
            place = Path(os.path.relpath(place, root / name.parent))
        target.symlink_to(place)
    elif source.is_dir():
        target.mkdir()
        for inner in source.iterdir():
            _copy(home, name / inner.name, copy)
        shutil.copystat(source, target)
    elif source.is_file():
        _copy_or_link(source, target)


def _copy_or_link(file: Path, target: Path) -> None:
    """A model's weights may lie in the home. They are large, and never written."""
    if file.suffix in (".gguf", ".onnx") and file.stat().st_size >= _LINKED_FROM_BYTES:
        target.symlink_to(file.resolve())
    else:
        shutil.copy2(file, target)
