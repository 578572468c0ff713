"""A folder as bytes, since the machine that runs a home may share no disk with ours."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from habitat.errors import BadInput, Failure
from habitat.store.db import FILE_NAME as STORE

Parcel: TypeAlias = Mapping[str, bytes]
"""Each file's contents, by its relative path."""

MAX_SEED_BYTES = 100_000_000
_LEFT_BEHIND = {".lock", ".turnstile", f"{STORE}-shm"}


def pack(home: Path) -> Parcel:
    """A home that is at rest. Links stay behind, so nothing outside it travels."""
    found = (path for path in _files(home) if not path.is_symlink())
    return {
        name: path.read_bytes()
        for path in found
        if (name := path.relative_to(home).as_posix()) not in _LEFT_BEHIND
    }


def gather(folder: Path) -> Parcel:
    """The files that an experiment gives to each new home."""
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder.")
    parcel, size = {}, 0
    for path in _files(folder):
        if path.name in (STORE, "society.toml", "experiment.db"):
            raise BadInput(f"{folder} holds {path.name}. Name a folder with only files to copy.")
        if (size := size + path.stat().st_size) > MAX_SEED_BYTES:
            raise BadInput(f"{folder} holds more than the limit of {MAX_SEED_BYTES:,} bytes.")
        parcel[path.relative_to(folder).as_posix()] = path.read_bytes()
    return parcel


def unpack(parcel: Parcel, folder: Path, *, durably: bool = False) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, contents in parcel.items():
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise Failure(f"The file {name!r} would lie outside its home.")
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.write(contents)
            if durably:
                file.flush()
                os.fsync(file.fileno())


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())
