"""Cursors and notes that last across runs and are no part of the history, by owner and name."""

from habitat.store.db import Db

DAEMON = "the daemon"
"""The owner of marks about the home's spending. No channel can have this name."""


def get(db: Db, owner: str, name: str) -> str | None:
    select = "SELECT value FROM channel_marks WHERE channel = ? AND name = ?"
    value: str | None = db.value(select, owner, name)
    return value


def put(db: Db, owner: str, name: str, value: str) -> None:
    db.write_unversioned("REPLACE INTO channel_marks VALUES (?, ?, ?)", owner, name, value)
