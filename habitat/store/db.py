"""Reading the SQLite file that holds a society, and writing rows in a transaction."""

import re
import sqlite3
from collections.abc import Callable
from functools import cache, lru_cache, wraps
from pathlib import Path
from typing import Any, Generic, Self, TypeVar, cast

from actors.time import Instant
from habitat import locks
from habitat.errors import Failure
from habitat.store import schema, tallies

T = TypeVar("T")
Read = TypeVar("Read", bound=Callable[..., object])

FILE_NAME = locks.STORE_NAME
DATA_FILES = (FILE_NAME, f"{FILE_NAME}-wal")
STORE_FILES = (*DATA_FILES, f"{FILE_NAME}-shm")
_BUSY_SECONDS = 30
_WRITES_TO = re.compile(
    r"""\b(?:into|update(?:\s+or\s+\w+)?|delete\s+from)\s+(?:main\.)?["`\[]?(\w+)"""
)


def connect(home: Path, mode: str) -> sqlite3.Connection:
    """Open the store. Whoever writes to one opened with "rwc" first calls `tallies.keep`."""
    address = f"{(home / FILE_NAME).resolve().as_uri()}?mode={mode}"
    connection = sqlite3.connect(
        address, uri=True, isolation_level=None, timeout=_BUSY_SECONDS, cached_statements=512
    )
    try:
        if mode == "rw":
            tallies.keep(connection)
    except BaseException:
        connection.close()
        raise
    return connection


class Db:
    """A connection to a store. Functions that only read take this, and so work in any process."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.caches: dict[Cache[Any] | str, Any] = {}
        """What each `Cache` holds for this store, and by table what `until_written` keeps."""

    @staticmethod
    def snapshot(home: Path) -> "Db":
        """Open the store as last committed. Later commits stay invisible until it is closed."""
        connection = connect(home, "ro")
        try:
            connection.execute("BEGIN")
            if schema.version_of(connection, home / FILE_NAME) < max(schema.migrations()):
                raise Outdated(f"{home / FILE_NAME} needs migrating, and is in use.")
        except BaseException:
            connection.close()
            raise
        return Db(connection)

    def execute(self, sql: str, *values: object) -> sqlite3.Cursor:
        for table in _tables_written(sql):
            self.caches.pop(table, None)
        return self.connection.execute(sql, values)

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self.connection.execute(sql, values).fetchall()

    def row(self, sql: str, *values: object) -> Any:
        """Return the first row, or None."""
        return self.connection.execute(sql, values).fetchone()

    def value(self, sql: str, *values: object) -> Any:
        """Return the first row's first column, or None."""
        row = self.connection.execute(sql, values).fetchone()
        return None if row is None else row[0]

    def write_unversioned(self, sql: str, *values: object) -> sqlite3.Cursor:
        """Write to a table that is no part of the history."""
        return self.execute(sql, *values)

    def last_time(self) -> Instant | None:
        """Return the time of the latest transaction."""
        time: Instant | None = self.value("SELECT time FROM moments ORDER BY txn DESC LIMIT 1")
        return time

    def clear_caches(self) -> None:
        """Drop every cached value. Call it after changing rows behind their module's back."""
        self.caches.clear()

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Cache(Generic[T]):
    """One value for each open store, derived from rows and kept in memory.

    It is dropped whenever a transaction is undone. Any other write leaves it as it is. So it is
    only for rows that never change, or for the one module that writes a table and updates its
    cache as it does. Everyone else queries, or uses a `Slot` or `until_written`.
    """

    def __init__(self, make: Callable[[Db], T]) -> None:
        self._make = make

    def of(self, db: Db) -> T:
        try:
            value: T = db.caches[self]
        except KeyError:
            value = db.caches[self] = self._make(db)
        return value

    def drop(self, db: Db) -> None:
        db.caches.pop(self, None)


def until_written(table: str) -> Callable[[Read], Read]:
    """Have a function of `(db, *values)` that reads one table keep its answers until that changes.

    It is for what every wake asks of a table that few wakes write. Never mutate an answer, and
    give no value, such as the time, that would make the answers pile up. It takes no keywords.
    """

    def decorate(read: Read) -> Read:
        @wraps(read)
        def kept(db: Db, *values: object) -> object:
            try:
                return db.caches[table][read, values]
            except KeyError:
                pass
            answer = db.caches.setdefault(table, {})[read, values] = read(db, *values)
            return answer

        return cast(Read, kept)

    return decorate


@lru_cache(maxsize=1_024)
def _tables_written(sql: str) -> list[str]:
    return _WRITES_TO.findall(sql.lower())


class Outdated(Failure):
    """The store is from an earlier release. Opening it for writing migrates it."""


class Txn(Db):
    """The running transaction. Functions that write take this; `Store.transact` calls them.

    One serves each transaction of a store in turn, so it must not be kept beyond its own.
    """

    def __init__(self, store: Db, touched: set[tuple[str, str, str]]) -> None:
        self.connection = store.connection
        self.caches = store.caches
        self.touched = touched
        """The table and key of each row written that has no id."""
        self._cursor = self.connection.cursor()
        self.number = 0
        self.time: Instant = 0
        self.if_undone: list[Callable[[], None]] = []
        """Each puts back something in memory that the transaction has changed."""
        self.returning: list[sqlite3.Cursor] = []
        """The writes with RETURNING, whose unread rows would block the savepoint."""

    def execute(self, sql: str, *values: object) -> sqlite3.Cursor:
        cursor = self.connection.execute(sql, values)
        for table in _tables_written(sql):
            self.caches.pop(table, None)
            if cursor.description:
                self.returning.append(cursor)
        return cursor

    def close_cursors(self) -> None:
        while self.returning:
            self.returning.pop().close()

    def insert(self, table: str, **columns: object) -> int:
        """Add a row stamped with this transaction's number and time, and return its id."""
        self.caches.pop(table, None)
        values = (self.number, self.time, *columns.values())
        row_id = self._cursor.execute(_insert_sql(table, *columns), values).lastrowid
        assert row_id is not None
        return row_id

    def end(self, table: str, row_id: int, **outcome: object) -> None:
        """Close a row, and fill in the columns that were unknown while it was open."""
        self.caches.pop(table, None)
        self._cursor.execute(_end_sql(table, *outcome), (self.number, *outcome.values(), row_id))


@cache
def _insert_sql(table: str, *columns: str) -> str:
    marks = ", ?" * len(columns)
    return f"INSERT INTO {table} (txn, time, {', '.join(columns)}) VALUES (?, ?{marks})"


@cache
def _end_sql(table: str, *columns: str) -> str:
    return f"UPDATE {table} SET ended = ?{''.join(f', {c} = ?' for c in columns)} WHERE id = ?"
