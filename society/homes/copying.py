"""Copies of a home's store and files. The home itself is only read."""

import os
import shutil
import sqlite3
import tomllib
from collections.abc import Container, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from actors.real_clock import RealClock
from habitat import prompts, registry
from habitat.approvals import tickets
from habitat.errors import BadInput
from habitat.files import depth
from habitat.home import homes
from habitat.records import documents
from habitat.settings import load
from habitat.settings.table import is_reference
from habitat.store import declared
from habitat.store.db import DATA_FILES, FILE_NAME, STORE_FILES, Db, connect
from habitat.store.sql_table import InFork
from habitat.store.writer import Store

KEYS = "keys"
CACHE = "cache"
WITHOUT_PROSE = {"labels.jsonl"}

_NEVER_COPIED = {
    *(*STORE_FILES, ".lock", ".turnstile", tickets.FOLDER),
    *(KEYS, "backups", "logs", "report.html"),
}
_HEALTH = ".health.json"
_WORKSPACE_DEPTH = 3  # agents/NAME/workspace. Links inside it are never followed.
_LINKED_FROM_BYTES = 100_000_000
_LONGEST_PATH = 255


def from_the_store() -> set[str]:
    """Return the names in a home that are written from its store."""
    return {"agents", "digests", documents.DOCTRINE, *registry.built_in().folders}


def _written_by_a_daemon() -> set[str]:
    return {*from_the_store(), CACHE, KEYS}


def copy_store(home: Path, folder: Path, *, is_idle: bool) -> bool:
    """As last committed, and migrated. Returns False if the home has never run."""
    homes.refuse_a_lost_store(home)
    if not (home / FILE_NAME).is_file():
        return False
    if is_idle:  # Even to read it with SQLite would leave files beside it.
        for name in DATA_FILES:
            if (home / name).is_file():
                shutil.copyfile(home / name, folder / name)
    else:
        with closing(connect(home, "ro")) as store, closing(connect(folder, "rwc")) as copy:
            store.backup(copy)
    Store(folder, RealClock()).close()
    return True


def forget_the_folder(db: Db, but: Container[InFork]) -> None:
    """Empty the tables that describe the original's files and connections.

    A table that nobody declares is left as it is.
    """
    for table in declared.tables_of(db).values():
        if table.in_fork not in (None, InFork.KEPT_BY_ANY_COPY) and table.in_fork not in but:
            db.execute(f"DELETE FROM {table.name}")


def files_now(home: Path, *, is_idle: bool) -> list[Path]:
    """What a running daemon writes may be ahead of the store, so the copy writes its own."""
    if is_idle:
        return _all_but(home, set())
    return [*_all_but(home, _written_by_a_daemon()), *home.glob(f"agents/*/{prompts.FOLDER}")]


def files_of_any_time(home: Path) -> list[Path]:
    """Those of which the store has no versions."""
    return _all_but(home, {*from_the_store(), CACHE, prompts.FOLDER})


def files_named(home: Path, config_texts: Iterable[str]) -> list[Path]:
    """Scenes, weights and programs that configs name by a relative path, which may lead out."""
    words = {word for text in config_texts for word in _strings(tomllib.loads(text))}
    plain = (word for word in words if word.isprintable() and len(word.encode()) < _LONGEST_PATH)
    names = {Path(os.path.normpath(word)) for word in plain if not word.startswith(("/", "~"))}
    ours = {*_NEVER_COPIED, *_written_by_a_daemon(), prompts.FOLDER, load.FILE_NAME}
    return [
        home / name
        for name in sorted(names)
        if name.name not in ("", "..") and name.parts[0] not in ours and (home / name).exists()
    ]


def copy_files(home: Path, paths: Iterable[Path], copy: Path) -> None:
    for path in paths:
        if not os.path.lexists(copy / (name := path.relative_to(home))):
            _copy(home, name, copy)


def copy_vectors(home: Path, copy: Path) -> None:
    """A daemon may be adding to them meanwhile. Their indexes are built again when needed."""
    for file in home.glob(f"{CACHE}/*/vectors.db"):
        target = copy / file.relative_to(home)
        target.parent.mkdir(parents=True, exist_ok=True)
        address = f"{file.resolve().as_uri()}?mode=ro"
        try:
            with (
                closing(sqlite3.connect(address, uri=True)) as source,
                closing(sqlite3.connect(target)) as vectors,
            ):
                source.backup(vectors)
        except sqlite3.DatabaseError:  # A damaged cache is as good as none.
            target.unlink(missing_ok=True)


def _all_but(home: Path, skipped: set[str]) -> list[Path]:
    return [
        path
        for path in sorted(home.iterdir())
        if path.name not in _NEVER_COPIED | skipped and not path.name.startswith(_HEALTH)
    ]


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value.rpartition(":")[0] if is_reference(value) else value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _copy(home: Path, name: Path, copy: Path) -> None:
    """A link that a daemon would write through is followed, or the copy would write in its parent.

    Any other stays a link, to the copy's own file or to the same one outside.
    """
    source, target = home / name, copy / name
    if depth.is_too_deep(name):
        raise BadInput(f"{home / depth.beginning(name)} is too deep to copy. Remove it.")
    target.parent.mkdir(parents=True, exist_ok=True)
    is_written = name.parts[0] in _written_by_a_daemon() and len(name.parts) <= _WORKSPACE_DEPTH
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
