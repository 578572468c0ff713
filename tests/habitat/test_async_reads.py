import sqlite3
import threading

import anyio
import pytest

from habitat.errors import Failure
from habitat.store import async_reads
from habitat.store.db import Db

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"


def blank():
    return Db(sqlite3.connect(":memory:"))


def test_the_loop_goes_on_during_a_read_and_cancelling_stops_its_query():
    began, ended = threading.Event(), []

    def endless(db):
        began.set()
        try:
            db.value(ENDLESS)
        except sqlite3.OperationalError as error:
            ended.append(error.sqlite_errorname)

    async def main():
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(async_reads.read, blank, endless)
            await anyio.to_thread.run_sync(began.wait)
            assert await async_reads.read(blank, lambda db: db.value("SELECT 7")) == 7
            tasks.cancel_scope.cancel()

    anyio.run(main)
    assert ended == ["SQLITE_INTERRUPT"]


def test_a_read_past_its_limit_is_interrupted():
    with pytest.raises(sqlite3.OperationalError, match="interrupted"):
        anyio.run(lambda: async_reads.read(blank, lambda db: db.value(ENDLESS), limit=0))


def test_a_snapshot_that_cannot_be_opened_raises_its_own_error():
    def lost():
        raise Failure("The store is lost.")

    with pytest.raises(Failure, match="lost"):
        anyio.run(async_reads.read, lost, Db.last_time)
