"""Reads from async code. Each runs on an aiosqlite connection's thread, off the event loop."""

import sqlite3
from collections.abc import Callable
from typing import TypeVar

import aiosqlite
import anyio
import anyio.to_thread

from actors.real_clock import system_time
from actors.time import Duration
from habitat.store.db import Db

T = TypeVar("T")

_STEPS_BETWEEN_CHECKS = 200_000


class _Snapshot(aiosqlite.Connection):
    """A connection that runs whole functions of a Db, so that no query is written twice."""

    def __init__(self, open_snapshot: Callable[[], Db]) -> None:
        def connect() -> sqlite3.Connection:
            self._db = open_snapshot()
            return self._db.connection

        super().__init__(connect, iter_chunk_size=64)

    async def open(self) -> None:
        try:
            await self
        except Exception:
            # aiosqlite does not wait for its thread here, which fails if the loop closes first.
            await anyio.to_thread.run_sync(self._thread.join)
            raise

    async def run(self, work: Callable[[Db], T]) -> T:
        result: T = await self._execute(work, self._db)  # type: ignore[no-untyped-call]
        return result


async def read(
    open_snapshot: Callable[[], Db], work: Callable[[Db], T], *, limit: Duration | None = None
) -> T:
    """Open a snapshot, return `work` of it, and close it.

    A query is interrupted if the caller is cancelled, or after `limit`. The second raises
    sqlite3.OperationalError with the code SQLITE_INTERRUPT.
    """
    snapshot, is_abandoned = _Snapshot(open_snapshot), False
    with anyio.CancelScope(shield=True):
        await snapshot.open()
    deadline = None if limit is None else system_time() + limit

    def must_stop() -> bool:
        return is_abandoned or (deadline is not None and system_time() > deadline)

    try:
        await snapshot.set_progress_handler(must_stop, _STEPS_BETWEEN_CHECKS)
        return await snapshot.run(work)
    finally:
        is_abandoned = True
        with anyio.CancelScope(shield=True):
            await snapshot.close()
