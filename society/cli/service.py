"""`society service`."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from habitat.command import AsJson, Group, Home, Topic
from habitat.errors import BadInput, Failure
from habitat.terminal import print_table, printable
from habitat.text import to_json

if TYPE_CHECKING:
    from society.runtime.units import Units


def install(
    home: Home,
    folder: Annotated[
        Path | None,
        typer.Option("--dir", metavar="DIR", help="Only write the units there, and start nothing."),
    ] = None,
    system: Annotated[
        bool | None,
        typer.Option("--system/--user", help="Whose units. Default: the system's, for root."),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=65535, help="The page's. Default: 8765 if free."),
    ] = None,
    keys: Annotated[
        list[str] | None,
        typer.Option(
            "--key", metavar="NAME", help="Ask for this key anew, or read it from standard input."
        ),
    ] = None,
) -> None:
    """Write the units for a society, its page and its backups, and start them."""
    from society.ops.service import installing
    from society.runtime.service_manager import Manager

    manager = Manager(is_system=os.geteuid() == 0 if system is None else system)
    if folder is None:
        _tell(installing.install(home, manager, port, keys or []))
    elif keys:
        raise BadInput("--dir writes no keys. Leave out --key.")
    else:
        _tell(installing.write(home, manager, folder, port))


def status(home: Home, as_json: AsJson = False) -> None:
    """Show each unit's state, and the page's link. Exits 1 unless the daemon is running."""
    from society.ops.service import status as statuses

    found = statuses.of(_units(home))
    if as_json:
        print(to_json(found))
    else:
        rows = [
            (
                each["unit"],
                f"{each['state']} ({each['detail']})",
                f"{each['restarts']}",
                each["note"],
            )
            for each in found["units"]
        ]
        print_table(["Unit", "State", "Restarts", ""], rows, left=4)
        if found["page"]:
            print(printable(f"\nThe page: {found['page']}"))
    if not found["running"]:
        raise Failure(f"The daemon is not running. Its log: society service logs {home}")


def logs(
    home: Home,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep showing new lines.")] = False,
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="How many lines.")] = 100,
) -> None:
    """Show the latest of what the daemon, the page and the backups have logged."""
    units = _units(home)
    options = [f"--unit={name}" for name in units.all]
    options += [f"--lines={limit}", "--output=short-iso", "--no-pager"]
    with suppress(KeyboardInterrupt):
        if units.manager.journalctl(*options, *(["--follow"] if follow else [])) > 0:
            raise Failure("journalctl could not show the log.")


def check(home: Home) -> None:
    """Say whether society.toml could replace the config in force. A reload does this first."""
    from society.ops.service import reloading

    reloading.vetted(home)
    print("society.toml can be loaded.")


def alert(
    home: Home,
    webhook_env: Annotated[
        str | None, typer.Option(metavar="NAME", help="Also post it to the address in NAME.")
    ] = None,
) -> None:
    """Say that the daemon died, and why. systemd runs this when it does."""
    from society.ops.service import death

    units = _units(home)
    text = death.account_of(units)
    print(printable(text), flush=True)
    if webhook_env:
        death.post(units, text, webhook_env)


def uninstall(home: Home) -> None:
    """Stop a society's units and remove them. The home, its backups and its keys stay."""
    from society.ops.service import installing

    _tell(installing.uninstall(_units(home)))


def _units(home: Path) -> "Units":
    from society.runtime import units

    if (found := units.installed(home)) is None:
        raise BadInput(f"{home} has no units. Make them with: society service install {home}")
    return found


def _tell(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line))


COMMANDS = [
    Group(
        "service",
        "Run a society under systemd.",
        Topic.UPKEEP,
        {
            "install": install,
            "status": status,
            "logs": logs,
            "check": check,
            "alert": alert,
            "uninstall": uninstall,
        },
    )
]
