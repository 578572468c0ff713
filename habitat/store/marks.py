"""Cursors and notes that last across runs and are no part of the history, by owner and name."""

from habitat.store.db import Db
from habitat.store.writer import Store


def get(db: Db, owner: str, name: str) -> str | None:
    select = "SELECT value FROM channel_marks WHERE channel = ? AND name = ?"
    value: str | None = db.value(select, owner, name)
    return value


def put(store: Store, owner: str, name: str, value: str) -> None:
    store.write_unversioned("REPLACE INTO channel_marks VALUES (?, ?, ?)", owner, name, value)
