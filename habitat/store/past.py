"""The store as it was after an earlier transaction, for any reader and any export.

The rules come from the schema. A table with a `txn` column is history, and its later rows are
hidden. The columns from `ended` on are a row's outcome, and are blank if it ended later. A table
with no `txn` describes the folder, and is left as it is now.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from actors.time import Instant
from habitat.store import seals
from habitat.store.db import Db

_APPLIED_OUT_OF_ORDER = {"inputs"}
"""Elsewhere, ids rise with transactions."""
_FILLED_WHEN_CALL_ENDS = {"transcripts": ("reply",)}


class History(NamedTuple):
    """A table that is part of the history."""

    name: str
    columns: tuple[str, ...]

    @property
    def outcome(self) -> tuple[str, ...]:
        """The columns that are filled in when a row ends."""
        if "ended" in self.columns:
            return self.columns[self.columns.index("ended") :]
        return _FILLED_WHEN_CALL_ENDS.get(self.name, ())

    def added_by(self, db: Db, txn: int) -> str:
        """Return an SQL condition for the rows that existed after a transaction."""
        if "id" not in self.columns or self.name in _APPLIED_OUT_OF_ORDER:
            return f"txn <= {txn}"
        ids = range(1, (db.value(f"SELECT max(id) FROM main.{self.name}") or 0) + 1)
        added = f"SELECT txn FROM main.{self.name} WHERE id >= ? ORDER BY id LIMIT 1"
        return f"id <= {bisect_right(ids, txn, key=lambda row: db.value(added, row))}"

    def ended_after(self, txn: int) -> str:
        if "ended" in self.columns:
            return f"ended > {txn}"
        return f"(SELECT ended FROM main.calls WHERE calls.id = {self.name}.id) > {txn}"


def tables(db: Db) -> dict[str, tuple[str, ...]]:
    """The columns of each ordinary table."""
    listed = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'"
    columns = "SELECT name FROM pragma_table_info(?, 'main') ORDER BY cid"
    return {
        name: tuple(column for (column,) in db.execute(columns, name))
        for (name,) in db.rows(f"{listed} AND name NOT LIKE 'sqlite%' ORDER BY name")
    }


def histories(db: Db) -> list[History]:
    return [History(name, columns) for name, columns in tables(db).items() if "txn" in columns]


def last_txn(db: Db) -> int:
    return int(db.value("SELECT max(txn) FROM moments") or 0)


def txn_at(db: Db, time: Instant) -> int:
    """The last transaction at or before a time, or 0 if there was none."""
    ran = "SELECT time FROM main.moments WHERE txn >= ? ORDER BY txn LIMIT 1"
    numbers = range(1, (db.value("SELECT max(txn) FROM main.moments") or 0) + 1)
    return bisect_right(numbers, time, key=lambda txn: db.value(ran, txn))


def at(db: Db, time: Instant) -> Db:
    """Make a snapshot read as the home was at a time, and return it."""
    return after(db, txn_at(db, time))


def after(db: Db, txn: int) -> Db:
    """Make a snapshot read as the home was after a transaction, and return it.

    It may be moved again, either way. Nothing is written to the store.
    """
    for table in histories(now(db)):
        rows = " UNION ALL ".join(_selects(db, table, txn))
        db.execute(f"CREATE TEMP VIEW {table.name} AS {rows}")
    return db


def now(db: Db) -> Db:
    """Make a snapshot read as it did at first, and return it."""
    shadows = "SELECT type, name FROM temp.sqlite_schema WHERE type IN ('view', 'table')"
    for kind, name in db.rows(shadows):
        db.execute(f"DROP {kind} temp.{name}")
    db.clear_caches()
    return db


def cut(db: Db, txn: int) -> None:
    """Delete all that came after a transaction. Use it only on a copy of a store."""
    seals.unseal(db, txn)
    for table in histories(db):
        db.execute(f"DELETE FROM {table.name} WHERE ({table.added_by(db, txn)}) IS NOT TRUE")
    # A reply is known to be later by its call, so calls are reopened last.
    for table in sorted(histories(db), key=lambda table: table.name == "calls"):
        if blanks := ", ".join(f'"{column}" = NULL' for column in table.outcome):
            db.execute(f"UPDATE {table.name} SET {blanks} WHERE {table.ended_after(txn)}")
    db.clear_caches()


def _selects(db: Db, table: History, txn: int) -> Iterator[str]:
    """Yield a table's SELECTs. Rows open then are set apart, to reach the partial indexes."""
    rows = f"FROM main.{table.name} WHERE {table.added_by(db, txn)}"
    later = table.ended_after(txn)

    def select(outcome: str) -> str:
        shown = (
            outcome.format(f'"{c}"') if c in table.outcome else f'"{c}"' for c in table.columns
        )
        return f"SELECT {', '.join(shown)} {rows}"

    if "ended" not in table.columns:
        yield select(f"iif({later}, NULL, {{0}}) AS {{0}}")
        return
    reopened = f"{table.name}_then_open"
    db.execute(f"CREATE TEMP TABLE {reopened} AS SELECT * FROM main.{table.name} WHERE false")
    if not db.execute(f"INSERT INTO {reopened} {select('NULL')} AND {later}").rowcount:
        yield f"SELECT * {rows}"
        return
    db.execute(f"CREATE INDEX temp.{reopened}_by_id ON {reopened} (id)")
    indexes = "SELECT name, sql FROM main.sqlite_schema WHERE type = 'index' AND tbl_name = ?"
    for name, sql in db.rows(f"{indexes} AND sql IS NOT NULL", table.name):
        keys = re.split(r"\bON\s+\w+", sql, maxsplit=1)[1]
        db.execute(f"CREATE INDEX temp.{name}_then_open ON {reopened} {keys}")
    yield f"SELECT * {rows} AND ({later}) IS NOT TRUE"
    yield f"SELECT * FROM {reopened}"
