"""The agents' folders that hold nothing but what the store would write there again."""

import os
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from habitat.files import copies
from habitat.files.logs import LOGS
from habitat.records import documents
from habitat.store.db import Db

_LOGS = {log.name for log in LOGS}


def agents(db: Db, home: Path) -> set[str]:
    """Return those with no file edited, added or removed, and no link or folder in theirs.

    A folder counts only as a whole, since a file that is missing from it may have been deleted.
    """
    stored: dict[str, dict[str, str]] = defaultdict(dict)
    for version in documents.changed_since(db, 0):
        if version.agent and version.text is not None:
            stored[version.agent][version.path] = version.text
    return {
        agent
        for agent, texts in stored.items()
        if _holds_just(f"{home}/{copies.place(agent, '')}", texts)
    }


def _holds_just(folder: str, texts: Mapping[str, str]) -> bool:
    try:
        with os.scandir(folder) as listing:
            files = {entry.name: entry for entry in listing if entry.name not in _LOGS}
        return files.keys() == texts.keys() and all(
            entry.is_file(follow_symlinks=False) and _holds(entry.path, texts[name].encode())
            for name, entry in files.items()
        )
    except OSError:  # Copying it will meet the same, and say so if it matters.
        return False


def _holds(file: str, data: bytes) -> bool:
    opened = os.open(file, os.O_RDONLY | os.O_NONBLOCK)
    try:
        return os.read(opened, len(data) + 1) == data
    finally:
        os.close(opened)
