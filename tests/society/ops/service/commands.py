"""The `society` command, in this process."""

import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from unittest import mock

from society import cli


def society(*arguments, status=0):
    """Returns all that it printed."""
    printed, code = StringIO(), 0
    with (
        mock.patch.object(sys, "argv", ["society", *map(str, arguments)]),
        redirect_stdout(printed),
        redirect_stderr(printed),
    ):
        try:
            cli.main()
        except SystemExit as end:
            code = end.code
    assert code == status, printed.getvalue()
    return printed.getvalue()


def setting(unit, key):
    """Each value that a unit file gives the key."""
    lines = (line.partition("=") for line in unit.read_text().splitlines())
    return [value for name, _, value in lines if name == key]
