"""Numbered migrations. A store's `user_version` is the number of the last one applied."""

import sqlite3
from contextlib import closing
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from habitat.errors import Failure

MALFORMED = "malformed database schema"


class Column(NamedTuple):
    table: str
    name: str
    type: str


def quoted(name: str) -> str:
    """Return the name of a table or column as SQL, whatever characters it holds."""
    return '"' + name.replace('"', '""') + '"'


def migrations() -> dict[int, str]:
    scripts = (files("habitat.store") / "migrations").iterdir()
    return dict(sorted((int(file.name[:3]), file.read_text("utf-8")) for file in scripts))


def version_of(connection: sqlite3.Connection, path: Path) -> int:
    """Return the store's format version. Refuse a store that a newer release has written."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > max(migrations()):
        raise Failure(f"{path} was written by a newer release of Society. Upgrade to open it.")
    try:
        connection.execute("SELECT 1 FROM sqlite_schema LIMIT 0")
    except UnicodeDecodeError:  # SQLite's complaint quotes the damaged bytes.
        raise sqlite3.DatabaseError(MALFORMED) from None
    return version


def columns(connection: sqlite3.Connection) -> list[Column]:
    found = connection.execute(
        "SELECT t.name, c.name, c.type FROM sqlite_schema t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' ORDER BY t.name, c.cid"
    )
    return list(map(Column._make, found))


def declared_columns(connection: sqlite3.Connection) -> list[Column]:
    """Return the columns of the tables that were made from a TableSpec."""
    if not connection.execute("SELECT 1 FROM sqlite_schema WHERE name = 'table_specs'").fetchone():
        return []
    found = connection.execute(
        "SELECT t.name, c.name, c.type FROM main.table_specs t, pragma_table_info(t.name, 'main') c"
        " ORDER BY t.name, c.cid"
    )
    return list(map(Column._make, found))


def columns_at(version: int) -> list[Column]:
    """Return the columns that the migrations make. A store may have others."""
    scripts = (script for number, script in migrations().items() if number <= version)
    return list(_columns_made_by("\n".join(scripts)))


@cache
def _columns_made_by(script: str) -> list[Column]:
    with closing(sqlite3.connect(":memory:")) as blank:
        blank.executescript(script)
        return columns(blank)


def peek(path: Path) -> int | None:
    """Return the format version without writing any file, or None if it cannot be read.

    Refuses a store that a newer release has written.
    """
    # With no log, nobody has it open. Read in the usual way, it would be given one.
    mode = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)) as connection:
            return version_of(connection, path)
    except sqlite3.Error:  # Whoever goes on to open it will say what is wrong.
        return None


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """Apply all pending migrations in one transaction, so a crash leaves the old version whole."""
    version = version_of(connection, path)
    connection.execute("PRAGMA journal_mode = WAL")
    pending = {number: script for number, script in migrations().items() if number > version}
    if pending:
        scripts = "\n".join(pending.values())
        connection.executescript(
            f"BEGIN IMMEDIATE;\n{scripts}\nPRAGMA user_version = {max(pending)};\nCOMMIT;"
        )
