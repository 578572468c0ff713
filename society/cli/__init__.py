"""The `society` command. Each command imports what it needs, so that `--help` is quick."""

import os
import sqlite3
import sys

import typer

from habitat.errors import BadInput, Failure
from habitat.terminal import warn
from society.cli.app import build

__all__ = ["build", "main"]

_COMPLETING = "_SOCIETY_COMPLETE"
"""Set by a shell that asks what could come next."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # Agents write in every script, whatever the locale.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        command = typer.main.get_command(build(sys.argv[1] if sys.argv[1:] else None))
        if _COMPLETING in os.environ:
            from society.cli import completion

            completion.attach(command)
        command(prog_name="society")
    except Exception as error:
        if os.environ.get("SOCIETY_DEBUG"):
            raise
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        warn(_explain(error))
        sys.exit(2 if isinstance(error, BadInput) else 1)


def _explain(error: Exception) -> str:
    if isinstance(error, Failure):
        return str(error)
    if isinstance(error, sqlite3.Error):
        from habitat.store.sqlite_errors import is_corruption

        advice = "Check that the disk has room and that you may write the folder."
        if is_corruption(error):
            advice = "It is damaged. To go back to the newest backup: society restore HOME"
        said = str(error).partition(" with text ")[0]  # All of a row that cannot be decoded.
        return f"The store, society.db, cannot be used: {said}.\n{advice}"
    from habitat.plugins import blamed_for

    blamed = blamed_for(error)
    if isinstance(error, OSError) and not blamed:
        return f"{error.filename or 'A file'} cannot be used: {error.strerror or error}."
    if isinstance(error, UnicodeEncodeError) and sys.getfilesystemencoding() != "utf-8":
        return (
            f"This system's locale cannot spell {error.object[error.start : error.end]!r} in a "
            "file's name.\nSet PYTHONUTF8=1, or use a UTF-8 locale."
        )
    culprit = f"a plugin, at {blamed}" if blamed else "Society"
    return (
        f"This is a fault in {culprit}: {type(error).__name__}. What was committed is safe.\n"
        "Set SOCIETY_DEBUG=1 to see where it happened."
    )
