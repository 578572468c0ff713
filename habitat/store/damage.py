"""Damage to a store's file. SQLite keeps no checksums, so its own check misses some."""

import sqlite3
from collections import deque
from collections.abc import Iterator
from itertools import groupby

from habitat.store import schema
from habitat.store.db import FILE_NAME, Db
from habitat.store.sqlite_errors import is_corruption

_SOURCES = "sources"
_STATE = ("state", "value")


def find(db: Db) -> list[str]:
    """Describe each piece of damage in a store of any version."""
    return [f"{FILE_NAME} is damaged: {line}" for line in _found_by_sqlite(db) or _found_by_us(db)]


def _found_by_sqlite(db: Db) -> list[str]:
    return [line for (line,) in db.execute("PRAGMA integrity_check") if line != "ok"]


def _found_by_us(db: Db) -> list[str]:
    ours = schema.columns_at(db.value("PRAGMA user_version"))
    there = schema.columns(db.connection)
    missing = [f"it has no column {c.table}.{c.name}" for c in ours if c not in there]
    return missing or list(_unreadable_texts(db, [*ours, *schema.declared_columns(db.connection)]))


def _unreadable_texts(db: Db, columns: list[schema.Column]) -> Iterator[str]:
    texts = (column for column in columns if column.type == "TEXT")
    for table, group in groupby(texts, lambda column: column.table):
        names = [column.name for column in group]
        if not _can_be_decoded(db, table, names):
            yield f"a text in {table} is not UTF-8"
        for name in (name for name in names if name == _SOURCES or (table, name) == _STATE):
            if db.value(f"SELECT 1 FROM {table} WHERE {name} NOT NULL AND NOT json_valid({name})"):
                yield f"a row of {table} has no JSON as its {name}"


def _can_be_decoded(db: Db, table: str, names: list[str]) -> bool:
    listed = ", ".join(f'"{name}"' for name in names)
    try:
        deque(db.execute(f"SELECT {listed} FROM {table}"), maxlen=0)
    except sqlite3.OperationalError as error:
        if not is_corruption(error):
            raise
        return False
    return True
