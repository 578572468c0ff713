"""The store's one writer: transactions under savepoints, committed in batches."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import anyio
import anyio.lowlevel

from actors.clock import Clock
from actors.time import SECOND, Duration
from habitat import locks
from habitat.store import schema, tallies
from habitat.store.db import FILE_NAME, Db, Txn, connect
from habitat.store.file_watch import FileWatch
from habitat.store.seals import Sealer
from habitat.store.sqlite_errors import is_machines_fault

P = ParamSpec("P")
T = TypeVar("T")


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
            tallies.begin(self.connection)
        except BaseException:
            self.connection.close()
            raise
        self.home = home
        self._cursor = self.connection.cursor()
        self.when_cleared: Callable[[], None] = lambda: None
        """Drops what is derived from rows, and kept elsewhere than in a `Cache`."""
        self.clock = clock
        self._priority_lock = locks.writer_priority_lock(home)
        self.last_number: int = self.value("SELECT max(txn) FROM moments") or 0
        self._time = self.last_time() or 0
        self.sealer = Sealer(self, self.last_number)
        self._txn = Txn(self, self.sealer.touched)
        self.file_watch = FileWatch(self.connection, home / FILE_NAME, home / locks.FILE_NAME)
        self._watches_files = True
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
        txn, now = self._txn, self.clock.now()
        txn.number, txn.time = stamp = self.last_number + 1, now if now > self._time else self._time
        execute = self._cursor.execute
        self._or_give_up(execute, "SAVEPOINT txn")
        self._is_transacting = True
        try:
            execute("INSERT INTO moments VALUES (?, ?)", stamp)
            result = work(txn, *args, **kwargs)
            if txn.returning:
                txn.close_cursors()
            execute("RELEASE txn")
        except BaseException as error:
            txn.close_cursors()
            self.clear_caches()
            for put_back in reversed(txn.if_undone):
                put_back()
            if is_machines_fault(error) or not self.connection.in_transaction:
                self._give_up(error)
            else:
                self._or_give_up(self._undo_transaction)
            raise
        finally:
            self._is_transacting = False
            txn.if_undone.clear()
        self.last_number, self._time = stamp
        return result

    def clear_caches(self) -> None:
        super().clear_caches()
        self.when_cleared()

    def write_unversioned(self, sql: str, *values: object) -> sqlite3.Cursor:
        """Write to a table that is no part of the history, in the same batch."""
        self.open_batch()
        return self._write(sql, *values)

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
        if self.fault is None and self._watches_files and (change := self.file_watch.change()):
            self._give_up(change)
        if self.fault is not None:
            raise self.fault

    @contextmanager
    def ignoring_file_change(self) -> Iterator[None]:
        """Allow final writes through the open files, although they were moved or replaced."""
        change, self.fault, self._watches_files = self.fault, None, False
        self.last_number = self.value("SELECT max(txn) FROM moments") or 0
        try:
            yield
        finally:
            self.fault = change

    def seal(self) -> None:
        self.raise_if_lost()
        if self.sealer.is_behind(self.last_number):
            self.open_batch()
            self._or_give_up(self.sealer.seal, self.last_number)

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
            self._priority_lock.close()
            super().close()

    def open_batch(self) -> None:
        """Take the write lock, so that nothing read from here to the next await can change."""
        if self.connection.in_transaction:
            return
        self.raise_if_lost()
        if self._priority_lock.acquire(patience=SECOND):
            self._priority_lock.release()
        self._write("BEGIN IMMEDIATE")
        self._is_open = True
        self._batches += 1
        if self._batch_opened is not None:
            self._batch_opened.set()

    def _write(self, sql: str, *values: object) -> sqlite3.Cursor:
        try:
            return self.execute(sql, *values)
        except sqlite3.Error as error:
            if is_machines_fault(error):
                self._give_up(error)
            raise

    def _undo_transaction(self) -> None:
        self.execute("ROLLBACK TO txn")
        self.execute("RELEASE txn")

    def _or_give_up(self, step: Callable[..., object], *values: object) -> None:
        """Run a step, and abandon the batch if it fails, since it may be half done."""
        try:
            step(*values)
        except BaseException as error:
            self._give_up(error)
            raise

    def _give_up(self, error: BaseException) -> None:
        self.fault, self._is_open = self.fault or error, False
        self.clear_caches()
        self.connection.rollback()
