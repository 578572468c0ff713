"""What keeps a society running with nobody on hand."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from actors.real_clock import system_time
from actors.time import DAY, iso
from habitat.agent.context import Society
from habitat.errors import BadInput
from habitat.feature import Feature, Finding
from habitat.files import layout
from habitat.records import events
from habitat.settings.load import Config
from habitat.store.db import Txn
from habitat.store.inputs import Input
from society.runtime import health
from society.runtime.backup_folder import BackupFolder
from society.runtime.care import chores, logs, webhook
from society.runtime.care.settings import CARE

BACKED_UP = "backed up"
"""The input, and the incident, with which a backup that runs by a timer tells how it went."""

_STALE = 3 * DAY


def _on_backed_up(txn: Txn, society: Society, command: Input) -> str:
    if problem := command.payload["problem"]:
        events.alert_once(txn, BACKED_UP, f"A backup failed. {problem}")
    else:
        events.end_incident(txn, BACKED_UP, "A backup has succeeded again.")
    return "Noted."


def _diagnose(home: Path, config: Config, secrets: Mapping[str, str]) -> Iterator[Finding]:
    try:
        if webhook.address_of(config, secrets):
            yield Finding(
                "ok", "alerts", f"{config.file[CARE].alert_webhook_env} holds an address."
            )
    except BadInput as problem:
        yield Finding("error", "alerts", str(problem))
    if (newest := BackupFolder(home).newest()) is not None:
        told = f"The newest in {newest.file.parent} is of {iso(newest.time)}."
        if system_time() - newest.time > _STALE and config.file.society.clock == "real":
            yield Finding("warning", "backup", f"{told} To make one: society backup {home}")
        else:
            yield Finding("ok", "backup", told)


def _listens(config: Config) -> Iterator[tuple[str, str, int]]:
    if (care := config.file[CARE]).metrics_port is not None:
        yield "care.metrics_port", care.metrics_host, care.metrics_port


FEATURE = Feature(
    name="care",
    settings=(CARE,),
    service=chores.opened,
    connects=lambda config: bool(
        config.file[CARE].metrics_port or config.file[CARE].alert_webhook_env
    ),
    inputs={
        BACKED_UP: _on_backed_up,
    },
    diagnose=_diagnose,
    listens=_listens,
    paths=(layout.local(logs.FOLDER), layout.local(health.FILE_NAME)),
)
