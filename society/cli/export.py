"""`society export`."""

import sys
from typing import Annotated

import typer

from habitat.command import Command, Home, Topic
from habitat.errors import BadInput, suggest


def export(
    home: Home,
    table: Annotated[
        str, typer.Argument(metavar="TABLE", help="journal, ledger, calls, dreams, …")
    ],
    as_csv: Annotated[bool, typer.Option("--csv", help="CSV in place of JSON Lines.")] = False,
) -> None:
    """Print a table as JSON Lines, oldest first."""
    from actors.time import iso
    from habitat.home import exports, homes
    from habitat.store import export_tables, replay_log

    if (found := exports.TABLES.get(name := table.strip().lower())) is None:
        raise BadInput(f"There is no table {table!r}. {suggest(table, exports.TABLES)}")
    with homes.snapshot(home) as db:
        (export_tables.write_csv if as_csv else export_tables.write_json_lines)(
            found, db, sys.stdout
        )
        if name == "pulses" and (horizon := replay_log.dropped(db).get(name)):
            told = f"Pulses before {iso(horizon)} are no longer kept. See care.keep_pulses."
            print(told, file=sys.stderr)


COMMANDS = [Command(export, Topic.LOOK)]
