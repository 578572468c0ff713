"""Checksums of the rows that are no part of the history, such as the outbox and waiting inputs.

Those rows change in place. So each table has one running sum in `seals`, which temporary triggers
keep in the writer's own statement. Damage, or another program's edit, fires no trigger. A migration
that rewrites such a table deletes its sum.
"""

import sqlite3
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from zlib import crc32

from habitat.store import schema

STRETCH = -2
"""Of these rows in `seals`."""
_LEFT_OUT = ("seals", "copies", "memory_words")
"""By the start of their names. The last two are compared with what they stand for."""
_SIGNS = {"INSERT": "+ {new}", "DELETE": "- {old}", "UPDATE": "+ {new} - {old}"}


def begin(connection: sqlite3.Connection) -> None:
    """Sum up the tables that have no sum yet, and keep all sums from now on."""
    _define_crc(connection)
    if new := sorted(_checksums().keys() - _sums(connection).keys()):
        rows = ", ".join(f"('{table}', {STRETCH}, ({_sum_of(table)}))" for table in new)
        connection.execute(f"INSERT INTO seals VALUES {rows}")
    keep(connection)


def keep(connection: sqlite3.Connection) -> None:
    """Make this connection's writes update the sums. A store of an earlier release has none."""
    if not connection.execute("SELECT 1 FROM sqlite_schema WHERE name = 'seals'").fetchone():
        return
    _define_crc(connection)
    script = ["PRAGMA recursive_triggers = ON"]  # Or the row that a REPLACE drops is missed.
    for table in _sums(connection):
        rows = {row: _checksums()[table].format(row) for row in ("new", "old")}
        script += (
            f"CREATE TEMP TRIGGER tally_{table}_{verb} AFTER {verb} ON main.{table} BEGIN"
            f" UPDATE seals SET total = total {change.format(**rows)}"
            f" WHERE part = '{table}' AND stretch = {STRETCH}; END"
            for verb, change in _SIGNS.items()
        )
    connection.executescript(";".join(script))


def verify(connection: sqlite3.Connection) -> Iterator[str]:
    _define_crc(connection)
    for table, total in _sums(connection).items():
        if connection.execute(_sum_of(table)).fetchone()[0] != total:
            yield f"a row of {table} is not as it was written"


def _define_crc(connection: sqlite3.Connection) -> None:
    connection.create_function("crc32", 1, crc32, deterministic=True)


def _sums(connection: sqlite3.Connection) -> dict[str, int]:
    found = connection.execute("SELECT part, total FROM seals WHERE stretch = ?", (STRETCH,))
    return {table: total for table, total in found if table in _checksums()}


def _sum_of(table: str) -> str:
    return f"SELECT ifnull(sum({_checksums()[table].format(table)}), 0) FROM main.{table}"


@cache
def _checksums() -> dict[str, str]:
    """Return SQL for the checksum of a row, by table, with `{0}` for the row's name."""
    found = {}
    for table, group in groupby(schema.columns_at(max(schema.migrations())), lambda c: c.table):
        names = [column.name for column in group]
        values = (f"ifnull('|{n}:' || {{0}}.\"{name}\", '')" for n, name in enumerate(names))
        checksum = f"crc32(CAST({' || '.join(values)} AS BLOB))"
        if table == "inputs":  # One that is applied joins the history.
            found[table] = f"iif({{0}}.txn IS NULL, {checksum}, 0)"
        elif "txn" not in names and not table.startswith(_LEFT_OUT):
            found[table] = checksum
    return found
