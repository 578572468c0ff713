"""The SQLite file that is a society's truth: many may read it, and one writes."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

import anyio
import anyio.lowlevel

from actors.clock import Clock
from actors.time import SECOND, Duration, Instant
from habitat import locks
from habitat.errors import Failure
from habitat.store import schema
from habitat.store.footing import Footing
from habitat.store.seals import Sealer

P = ParamSpec("P")
T = TypeVar("T")

FILE_NAME = locks.STORE_NAME
DATA_FILES = (FILE_NAME, f"{FILE_NAME}-wal")
STORE_FILES = (*DATA_FILES, f"{FILE_NAME}-shm")
_BUSY_SECONDS = 30
_OF_THE_MACHINE = ("FULL", "IOERR", "CANTOPEN", "READONLY", "BUSY")
_OF_DAMAGE = ("CORRUPT", "NOTADB")
_DAMAGE_WITH_NO_CODE = ("Could not decode to UTF-8", "unsupported file format", schema.MALFORMED)


def is_machines_fault(error: BaseException) -> bool:
    """Return whether SQLite failed for a reason outside the query, such as a full disk."""
    return _code_of(error).startswith(_OF_THE_MACHINE)


def is_corruption(error: BaseException) -> bool:
    return _code_of(error).startswith(_OF_DAMAGE) or str(error).startswith(_DAMAGE_WITH_NO_CODE)


def _code_of(error: BaseException) -> str:
    return getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")


def connect(home: Path, mode: str) -> sqlite3.Connection:
    address = f"{(home / FILE_NAME).resolve().as_uri()}?mode={mode}"
    return sqlite3.connect(
        address, uri=True, isolation_level=None, timeout=_BUSY_SECONDS, cached_statements=512
    )


class Db:
    """A connection to a store. Functions that only read take this, and so work in any process."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self._caches: dict[Cache[Any], Any] = {}
        self.on_forgetting: list[Callable[[], None]] = []
        """Called whenever the caches are emptied."""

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

    def last_time(self) -> Instant | None:
        """Return the time of the latest transaction."""
        time: Instant | None = self.value("SELECT time FROM moments ORDER BY txn DESC LIMIT 1")
        return time

    def forget(self) -> None:
        """Drop every cached value. Call it after changing rows behind their module's back."""
        self._caches.clear()
        for forget in self.on_forgetting:
            forget()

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
    cache as it does. Everyone else queries, or uses a `Slot`.
    """

    def __init__(self, make: Callable[[Db], T]) -> None:
        self._make = make

    def of(self, db: Db) -> T:
        try:
            value: T = db._caches[self]
        except KeyError:
            value = db._caches[self] = self._make(db)
        return value

    def drop(self, db: Db) -> None:
        db._caches.pop(self, None)


class Outdated(Failure):
    """The store is from an earlier release. Opening it for writing migrates it."""


class Txn(Db):
    """The running transaction. Functions that write take this; `Store.transact` calls them.

    One serves each transaction of a store in turn, so it must not be kept beyond its own.
    """

    def __init__(self, store: "Store") -> None:
        self.connection = store.connection
        self._caches = store._caches
        self.on_forgetting = store.on_forgetting
        self.touched = store.sealer.touched
        """The table and key of each row written that has no id."""
        self.number = 0
        self.time: Instant = 0

    def insert(self, table: str, **columns: object) -> int:
        """Add a row stamped with this transaction's number and time, and return its id."""
        sql = _insert_sql(table, *columns)
        row_id = self.execute(sql, self.number, self.time, *columns.values()).lastrowid
        assert row_id is not None
        return row_id

    def end(self, table: str, row_id: int, **outcome: object) -> None:
        """Close a row, and fill in the columns that were unknown while it was open."""
        self.execute(_end_sql(table, *outcome), self.number, *outcome.values(), row_id)


class Store(Db):
    """The store's one writer. Its caller holds the home's lock.

    A transaction is visible here at once, and reaches the disk in a batch with others. A batch is
    only committed while its writers are waiting, so transactions with no await between them are
    kept or lost together.

    Once a batch is lost, its writers hold the ids of rows that never were. So the store takes
    nothing more, and whoever opens it again goes on as after a crash.
    """

    def __init__(self, home: Path, clock: Clock) -> None:
        super().__init__(connect(home, "rwc"))
        try:
            schema.migrate(self.connection, home / FILE_NAME)
            self.execute("PRAGMA synchronous = FULL")
            self.execute("PRAGMA cache_size = -32000")
            self.execute("PRAGMA temp_store = MEMORY")
            self.execute("PRAGMA wal_autocheckpoint = 4000")
        except BaseException:
            self.connection.close()
            raise
        self.home = home
        self.clock = clock
        self._turnstile = locks.turnstile(home)
        self.last_number: int = self.value("SELECT max(txn) FROM moments") or 0
        self._time = self.last_time()
        self.sealer = Sealer(self)
        self._txn = Txn(self)
        self.footing = Footing(self.connection, home / FILE_NAME, home / locks.FILE_NAME)
        self._minds_its_footing = True
        self._batches = 0
        self._batch_opened: anyio.Event | None = None
        self._is_open = self._is_transacting = False
        self.fault: BaseException | None = None
        """The error that lost a batch, if one has."""

    def transact(
        self, work: Callable[Concatenate[Txn, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `work` under a savepoint, so that its writes are undone if it raises."""
        if self._is_transacting:
            raise RuntimeError("a transaction cannot begin inside another")
        if not self.connection.in_transaction:
            self.open_batch()
        # A clock that is set back must not put the history out of order.
        txn = self._txn
        txn.number, txn.time = self.last_number + 1, max(self.clock.now(), self._time or 0)
        self._write("SAVEPOINT txn")
        self._is_transacting = True
        try:
            txn.execute("INSERT INTO moments VALUES (?, ?)", txn.number, txn.time)
            result = work(txn, *args, **kwargs)
            txn.execute("RELEASE txn")
        except BaseException as error:
            self.forget()
            if is_machines_fault(error) or not self.connection.in_transaction:
                self._give_up(error)
            else:
                self._or_give_up(self._undo_transaction)
            raise
        finally:
            self._is_transacting = False
        self.last_number, self._time = txn.number, txn.time
        return result

    def note(self, sql: str, *values: object) -> sqlite3.Cursor:
        """Write to a table that is no part of the history, in the same batch."""
        self.open_batch()
        return self._write(sql, values)

    def commit(self) -> None:
        self.raise_if_lost()
        if self.connection.in_transaction:
            try:
                self.connection.execute("COMMIT")
            except sqlite3.Error as error:
                self._give_up(error)
                raise
            self._is_open = False

    def raise_if_lost(self) -> None:
        if self._is_open and not self.connection.in_transaction:  # Even a read can undo a batch.
            lost = sqlite3.OperationalError("the latest writes were undone")
            lost.sqlite_errorname = "SQLITE_IOERR"
            self._give_up(lost)
        if self.fault is None and self._minds_its_footing and (shift := self.footing.shift()):
            self._give_up(shift)
        if self.fault is not None:
            raise self.fault

    @contextmanager
    def in_spite_of_the_shift(self) -> Iterator[None]:
        """Allow final writes through the open files, although they were moved or replaced."""
        shift, self.fault, self._minds_its_footing = self.fault, None, False
        self.last_number = self.value("SELECT max(txn) FROM moments") or 0
        try:
            yield
        finally:
            self.fault = shift

    def seal(self) -> None:
        self.raise_if_lost()
        self._or_give_up(self.sealer.seal)

    async def durable(self) -> None:
        """Return once all writes so far are on disk. Concurrent callers share one commit."""
        await anyio.lowlevel.checkpoint()
        self.commit()

    async def keep_committing(self, wall: Clock, batch_age: Duration) -> None:
        while True:
            if not self.connection.in_transaction:
                self._batch_opened = anyio.Event()
                await self._batch_opened.wait()
            batch = self._batches
            await wall.sleep(batch_age)
            if batch == self._batches:  # Or else someone committed it meanwhile.
                self.commit()

    def close(self) -> None:
        try:
            self.seal()
            self.commit()
        finally:
            self._turnstile.close()
            super().close()

    def open_batch(self) -> None:
        """Take the write lock, so that nothing read from here to the next await can change."""
        if self.connection.in_transaction:
            return
        self.raise_if_lost()
        if self._turnstile.acquire(patience=SECOND):
            self._turnstile.release()
        self._write("BEGIN IMMEDIATE")
        self._is_open = True
        self._batches += 1
        if self._batch_opened is not None:
            self._batch_opened.set()

    def _write(self, sql: str, values: Sequence[object] = ()) -> sqlite3.Cursor:
        try:
            return self.connection.execute(sql, values)
        except sqlite3.Error as error:
            if is_machines_fault(error):
                self._give_up(error)
            raise

    def _undo_transaction(self) -> None:
        self.execute("ROLLBACK TO txn")
        self.execute("RELEASE txn")

    def _or_give_up(self, step: Callable[[], None]) -> None:
        """Run a step, and abandon the batch if it fails, since it may be half done."""
        try:
            step()
        except BaseException as error:
            self._give_up(error)
            raise

    def _give_up(self, error: BaseException) -> None:
        self.fault, self._is_open = self.fault or error, False
        self.forget()
        self.connection.rollback()


@cache
def _insert_sql(table: str, *columns: str) -> str:
    marks = ", ?" * len(columns)
    return f"INSERT INTO {table} (txn, time, {', '.join(columns)}) VALUES (?, ?{marks})"


@cache
def _end_sql(table: str, *columns: str) -> str:
    return f"UPDATE {table} SET ended = ?{''.join(f', {c} = ?' for c in columns)} WHERE id = ?"
