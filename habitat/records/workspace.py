"""An agent's own files. They are documents, so a name never touches the disk unchecked."""

import unicodedata
from collections.abc import Mapping

from habitat.errors import BadInput
from habitat.records import documents
from habitat.store.db import Db

FOLDER = "workspace"
MAX_FILES = 200
MAX_FILE_BYTES = 256_000
MAX_TOTAL_BYTES = 5_000_000
_MAX_NAME_BYTES = 200
MAX_DEPTH = 6


def path_of(name: str) -> str:
    """The document's path for a name as an agent gives it, such as `notes/birds.md`."""
    name = unicodedata.normalize("NFC", name.strip()).removeprefix("./").removeprefix(f"{FOLDER}/")
    parts = name.split("/")
    if len(name.encode()) > _MAX_NAME_BYTES or len(parts) > MAX_DEPTH:
        raise BadInput(f"A file's name may have {_MAX_NAME_BYTES} bytes and {MAX_DEPTH} levels.")
    if any(not part or part.startswith(".") or "\\" in part for part in parts) or any(
        unicodedata.category(letter).startswith("C") for letter in name
    ):
        raise BadInput(
            f"{name!r} is not a name inside the workspace. Use a plain one, like notes/birds.md."
        )
    return f"{FOLDER}/{name}"


def name_of(path: str) -> str:
    return path.removeprefix(f"{FOLDER}/")


def sizes(db: Db, agent: str) -> dict[str, int]:
    return documents.sizes(db, agent, FOLDER)


def check_room(existing: Mapping[str, int], path: str, size: int) -> None:
    """Refuse a file that would pass a limit, or could not stand on a disk beside the others."""
    others = {other: bytes_ for other, bytes_ in existing.items() if other != path}
    if size > MAX_FILE_BYTES:
        raise BadInput(f"A file may hold {MAX_FILE_BYTES:,} bytes, and this has {size:,}.")
    if len(others) >= MAX_FILES or sum(others.values()) + size > MAX_TOTAL_BYTES:
        raise BadInput(f"The workspace is full: {MAX_FILES} files or {MAX_TOTAL_BYTES:,} bytes.")
    mine = f"{path.casefold()}/"
    for other in others:
        theirs = f"{other.casefold()}/"
        if mine.startswith(theirs) or theirs.startswith(mine):
            raise BadInput(f"{name_of(path)!r} clashes with the file {name_of(other)!r}.")
