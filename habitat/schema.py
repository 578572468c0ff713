"""Numbered migrations. A store's `user_version` is the number of the last one applied."""

import sqlite3
from importlib.resources import files
from pathlib import Path

from habitat.errors import Failure


def migrations() -> dict[int, str]:
    scripts = (files("habitat") / "migrations").iterdir()
    return dict(sorted((int(file.name[:3]), file.read_text("utf-8")) for file in scripts))


def version_of(connection: sqlite3.Connection, path: Path) -> int:
    """Refuses a store that a newer release has written."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > max(migrations()):
        raise Failure(f"{path} was written by a newer release of Society. Upgrade to open it.")
    return version


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """All that are pending apply in one transaction, so a crash leaves the old version whole."""
    version = version_of(connection, path)
    connection.execute("PRAGMA journal_mode = WAL")
    pending = {number: script for number, script in migrations().items() if number > version}
    if pending:
        scripts = "\n".join(pending.values())
        connection.executescript(
            f"BEGIN IMMEDIATE;\n{scripts}\nPRAGMA user_version = {max(pending)};\nCOMMIT;"
        )
