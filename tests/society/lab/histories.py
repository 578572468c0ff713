"""Comparing homes whole."""

import json
from contextlib import closing

from typer.testing import CliRunner

from habitat.home import homes
from habitat.store.db import connect
from habitat.store.declared import exports_of
from society import cli


def everything(home):
    with homes.snapshot(home) as db:
        return {name: json.dumps(list(table.rows(db))) for name, table in exports_of(db).items()}


def files(home):
    return {str(p.relative_to(home)): p.read_bytes() for p in home.rglob("*") if p.is_file()}


def tamper(home, sql, *values):
    with closing(connect(home, "rw")) as connection:
        assert connection.execute(sql, values).rowcount


def command(*arguments):
    """What a command prints. It runs in this process, so a refusal is raised."""
    return CliRunner().invoke(cli.build(), list(map(str, arguments)), catch_exceptions=False).stdout
