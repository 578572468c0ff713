"""The alert that a dead daemon cannot send. It needs no config or store: either may be why."""

import os
import shlex
from contextlib import suppress

import anyio

from habitat import secrets
from habitat.errors import BadInput, Failure
from society.ops.service import status
from society.runtime.care import webhook
from society.runtime.units import Units


def account_of(units: Units) -> str:
    said = ["The daemon died."]
    with suppress(Failure):  # A manager that does not answer must not keep the news back.
        shown = units.manager.properties(units.daemon, "ActiveState", "Result", "ExecMainStatus")
        if why := status.failure(units, shown):
            said.append(why)
        if shown["ActiveState"] in ("failed", "inactive"):
            said.append(f"It stays down until you run: {units.start_command}.")
        else:
            said.append("systemd starts it again.")
    return " ".join([*said, f"Its log: society service logs {shlex.quote(str(units.home))}"])


def post(units: Units, text: str, variable: str) -> None:
    found = secrets.find([variable], os.environ)
    if variable not in found:
        raise BadInput(f"The alert was not posted, as {variable} is not set.")
    address = webhook.checked(variable, found[variable])
    if problem := anyio.run(webhook.tell_from_outside, units.home, address, text):
        raise Failure(f"The alert was not posted, as its webhook {problem}.")
