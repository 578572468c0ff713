"""How a home's units are doing, as their manager sees it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TypedDict

from society.runtime.units import Units

_BAD_INPUT, _NO_CREDENTIAL = "2", "243"
_KILLED = ("2", "3")
"""As ExecMainCode: CLD_KILLED and CLD_DUMPED."""


class UnitStatus(TypedDict):
    unit: str
    state: str
    detail: str
    restarts: int
    note: str


class Status(TypedDict):
    running: bool
    page: str | None
    """Its link, if it is up and we may read that."""
    units: list[UnitStatus]


def of(units: Units) -> Status:
    found = {name: _of_unit(units, name) for name in units.all}
    page = None
    if found[units.view]["state"] == "active":
        with suppress(OSError):
            link = units.manager.runtime_folder / units.link_file
            page = link.read_text("utf-8").strip() or None
    running = found[units.daemon]["state"] in ("active", "reloading")
    return {"running": running, "page": page, "units": list(found.values())}


def _of_unit(units: Units, name: str) -> UnitStatus:
    shown = units.manager.properties(
        name,
        *("ActiveState", "SubState", "Result", "ExecMainStatus", "NRestarts", "StatusText"),
        *("NextElapseUSecRealtime", "ExecMainExitTimestamp", "ExecMainCode"),
    )
    # What a process last said of its health outlasts its kill.
    note = "" if shown["ExecMainCode"] in _KILLED else shown["StatusText"]
    if why := failure(units, shown):
        note = f"{why} {note}".strip()
    elif name == units.timer and shown["NextElapseUSecRealtime"]:
        note = f"Next: {shown['NextElapseUSecRealtime']}"
    elif name == units.backup and shown["ExecMainExitTimestamp"]:
        note = f"Last: {shown['ExecMainExitTimestamp']}"
    return {
        "unit": name,
        "state": shown["ActiveState"],
        "detail": shown["SubState"],
        "restarts": int(shown["NRestarts"] or 0),
        "note": note,
    }


def failure(units: Units, shown: Mapping[str, str]) -> str | None:
    result, exit_status = shown["Result"], shown["ExecMainStatus"]
    if result in ("success", ""):
        return None
    if result == "start-limit-hit":
        return "It failed too often, and is no longer restarted."
    if result != "exit-code":
        return f"It failed: {result}."
    if exit_status == _NO_CREDENTIAL:
        return f"A file in {units.credentials_folder} is missing."
    if exit_status == _BAD_INPUT:
        return "Its config or a key is wrong, so it is not restarted."
    return f"It exited with the status {exit_status}."
