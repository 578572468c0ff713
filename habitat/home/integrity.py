"""`society check`: everything that must be true of a home, even straight after a crash."""

from pathlib import Path

from habitat import registry
from habitat.files import editable
from habitat.files.logs import LOGS
from habitat.home import homes
from habitat.money import watermark
from habitat.store import damage, seals
from habitat.store.db import Db


def problems(home: Path) -> list[str]:
    homes.load_config(home)
    running, mark = homes.is_running(home), watermark.read(home)
    folders = registry.built_in().folders.values()
    with homes.snapshot(home) as db:
        return damage.find(db) or [
            *filter(None, [watermark.loss(db, mark)]),
            *in_history(db),
            *editable.verify(db, home),
            *(problem for folder in folders for problem in folder.verify(db, home)),
            *(problem for log in LOGS for problem in log.verify(db, home, growing=running)),
        ]


def in_history(db: Db) -> list[str]:
    checks = (check for feature in registry.built_in() for check in feature.checks)
    return [*(problem for check in checks for problem in check(db)), *seals.verify(db)]
