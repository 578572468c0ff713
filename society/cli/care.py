"""Commands that keep a home safe: backup, restore."""

import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from habitat.errors import BadInput, Failure
from habitat.settings.values import typed
from society.cli.common import Home, printable


def register(app: typer.Typer) -> None:
    for command in (backup, restore):
        app.command()(command)


def backup(
    home: Home,
    to: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to keep it. Default: HOME/backups.")
    ] = None,
) -> None:
    """Copy a home into one verified file, even while it runs, and prune the oldest."""
    from society.homes.backups.backup import back_up

    try:
        made = back_up(home, to)
    except BadInput:
        raise
    except (Failure, OSError, sqlite3.Error) as error:
        _tell_daemon(home, str(error))
        raise
    _tell_daemon(home, None)
    print(
        printable(f"Backed up and verified: {made.file} ({made.file.stat().st_size / 1e6:,.1f} MB)")
    )
    if made.left_out:
        print(printable(f"Left out, as weights or as too deep: {', '.join(made.left_out)}."))
    if made.pruned:
        print(f"Older backups removed: {made.pruned}.")


def restore(
    home: Home,
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[BACKUP]", help="A file, or a folder for its newest. Default: HOME/backups."
        ),
    ] = None,
    spent: Annotated[
        str | None,
        typer.Option(
            metavar="DOLLARS", help="Real spend since the backup, if HOME's store cannot tell."
        ),
    ] = None,
) -> None:
    """Verify a backup, and put it in HOME. What was there is moved aside."""
    from actors.time import iso
    from habitat.settings import values
    from society.homes.backups import restore as restoring

    micro_usd = None if spent is None else typed("--spent", spent, values.micro_usd)
    done = restoring.restore(home, file, spent=micro_usd)
    lines = [f"Restored {home} as it was at {iso(done.time)}, from {done.file}.", *done.notes]
    if done.replaced is not None:
        lines.append(f"What was there is in {done.replaced}. Remove it once you are content.")
    print(printable("\n".join(lines)))


def _tell_daemon(home: Path, problem: str | None) -> None:
    """Nobody reads what a timer's backup prints. Whatever failed it may fail this too."""
    from habitat.home import homes
    from habitat.records import events
    from society.runtime.care.feature import BACKED_UP

    with suppress(Failure, OSError, sqlite3.Error):
        if homes.is_running(home):
            with homes.snapshot(home) as db:
                is_news = events.was_told(db, BACKED_UP) != (problem is not None)
            if is_news:
                homes.submit(home, BACKED_UP, {"problem": problem})
