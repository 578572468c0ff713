"""The past of a file of the self, or of the doctrine."""

import difflib
from typing import NamedTuple

from actors.time import Instant, iso
from habitat import sources as source_ids
from habitat.errors import BadInput
from habitat.store.db import Db


class Past(NamedTuple):
    id: int
    time: Instant
    path: str
    number: int
    text: str
    origin: str
    packed_sources: str

    @property
    def source(self) -> str:
        return f"document:{self.id}"

    def as_json(self) -> dict[str, object]:
        return {
            "id": self.source,
            "time": iso(self.time),
            "file": self.path,
            "version": self.number,
            "text": self.text,
            "origin": self.origin,
            "sources": source_ids.unpack(self.packed_sources),
        }


def history(db: Db, owner: str, path: str) -> list[Past]:
    """Oldest first."""
    rows = db.execute(
        "SELECT id, time, path, version, coalesce(text, ''), origin, sources FROM documents"
        " WHERE agent = ? AND path = ? ORDER BY version",
        *(owner, path),
    )
    return list(map(Past._make, rows))


def find(db: Db, owner: str, path: str, number: int | None = None) -> Past:
    """That version, or the newest. Raises BadInput."""
    if not (past := history(db, owner, path)):
        raise BadInput(f"{path} has no version yet.")
    if number is not None and not 1 <= number <= len(past):
        raise BadInput(f"{path} has no version {number}. The newest is {len(past)}.")
    return past[-1 if number is None else number - 1]


def text_of(db: Db, owner: str, path: str, number: int) -> str:
    """Version 0 is the empty file that comes before the first."""
    select = "SELECT text FROM documents WHERE agent = ? AND path = ? AND version = ?"
    return db.value(select, owner, path, number) or ""


def diff(old: str, new: str) -> list[str]:
    """The hunks of a unified diff. Only a newline ends a line, so each line has its mark."""
    before, after = (text.removesuffix("\n").split("\n") if text else [] for text in (old, new))
    return list(difflib.unified_diff(before, after, lineterm=""))[2:]
