"""Undoing one transaction of a batch, at no cost to those that succeed.

A savepoint for each transaction would copy every page that it touches, and flush the keyword
index. So many share one. When one fails, all are rolled back, and the others' writes are repeated.
A change of the schema would not be, so none is made within a batch.
"""

import sqlite3
from collections.abc import Callable, Sequence

from habitat.store.backlog import Backlog

MOST_REPEATED = 20_000


class Undo:
    def __init__(
        self, connection: sqlite3.Connection, give_up: Callable[[BaseException], None]
    ) -> None:
        self._connection = connection
        self._cursor = connection.cursor()
        self._backlog = Backlog(connection, give_up)
        self._writes: list[tuple[str, Sequence[object]]] = []
        """Since the savepoint."""
        self._earlier = 0
        """How many of them are not the current transaction's."""
        self._changes = 0
        """What SQLite's count of changes is, unless a row was written that is not among them."""

    def begin_batch(self) -> None:
        self._connection.execute("SAVEPOINT shared")
        self._backlog.clear()
        self._writes.clear()
        self._earlier = 0
        self._changes = self._connection.total_changes

    def begin_transaction(self) -> bool:
        """False if the savepoint must first move, as after a write that cannot be repeated."""
        self._earlier = len(self._writes)
        return self._changes == self._connection.total_changes and self._earlier <= MOST_REPEATED

    def query(self, sql: str, values: Sequence[object]) -> sqlite3.Cursor:
        if self._backlog.concerns(sql):
            self.catch_up()
        return self._connection.execute(sql, values)

    def execute(self, sql: str, *values: object) -> sqlite3.Cursor:
        """What a statement writes must follow from its values and the rows alone."""
        cursor = self.query(sql, values)
        if (changed := cursor.rowcount) > 0:
            self._writes.append((sql, values))
            self._changes += changed
        return cursor

    def write(self, sql: str, values: Sequence[object]) -> int:
        """The same, and quicker, for one that returns no rows. Returns the last id inserted."""
        cursor = self._cursor.execute(sql, values)
        self._writes.append((sql, values))
        self._changes += cursor.rowcount
        return cursor.lastrowid or 0

    def append(self, insert: str, values: Sequence[object]) -> None:
        """Quicker still: the row waits for the commit, or for a query that names its table.

        A failure then would lose the whole batch, so this is only for rows that cannot be refused.
        """
        self._backlog.add(insert, values)
        self._writes.append((insert, values))

    def catch_up(self) -> None:
        self._changes += self._backlog.write()

    def undo_transaction(self) -> None:
        self._backlog.clear()
        self._connection.execute("ROLLBACK TO shared")
        for sql, values in self._writes[: self._earlier]:
            self._connection.execute(sql, values)
        self.move_savepoint()

    def move_savepoint(self) -> None:
        self.catch_up()
        self._connection.execute("RELEASE shared")
        self.begin_batch()
