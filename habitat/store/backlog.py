"""Rows that wait to be inserted together, which costs far less than inserting each alone."""

import re
import sqlite3
from collections.abc import Callable, Sequence
from functools import lru_cache

_WORD = re.compile(r"\w+")


class Backlog:
    """Each table has one statement, so its rows keep their order."""

    def __init__(
        self, connection: sqlite3.Connection, give_up: Callable[[BaseException], None]
    ) -> None:
        self._connection = connection
        self._give_up = give_up
        self._rows: dict[str, list[Sequence[object]]] = {}
        self._tables: set[str] = set()

    def add(self, insert: str, values: Sequence[object]) -> None:
        try:
            self._rows[insert].append(values)
        except KeyError:
            self._rows[insert] = [values]
            self._tables.add(insert.split()[2])

    def concerns(self, sql: str) -> bool:
        return not self._tables.isdisjoint(_words(sql))

    def write(self) -> int:
        """Returns how many rows that was. If it fails, the open batch is given up."""
        connection, waiting = self._connection, list(self._rows.items())
        self.clear()
        if not connection.in_transaction:  # Their batch was lost.
            return 0
        try:
            return sum(connection.executemany(insert, rows).rowcount for insert, rows in waiting)
        except BaseException as error:
            self._give_up(error)
            raise

    def clear(self) -> None:
        self._rows.clear()
        self._tables.clear()


@lru_cache(maxsize=1_024)
def _words(sql: str) -> set[str]:
    return set(_WORD.findall(sql))
