"""The record of daemon runs. It is outside the history, which stops must not change."""

from typing import NamedTuple

from actors.time import Instant, iso
from habitat.store import marks
from habitat.store.db import Db
from habitat.store.writer import Store

STARTING = "the daemon", "starting"
"""The mark of a start that has yet to become a run. No channel can have this name."""


class DaemonRun(NamedTuple):
    until: Instant | None
    reached: bool
    reason: str | None
    """Why it stopped; None if it is running, or was killed."""


def begin(store: Store, wall_time: Instant, until: Instant | None) -> None:
    store.write_unversioned("INSERT INTO runs (started, until) VALUES (?, ?)", wall_time, until)


def end(store: Store, wall_time: Instant, reached: bool, reason: str) -> None:
    update = "UPDATE runs SET stopped = ?, reached = ?, reason = ?"
    store.write_unversioned(
        f"{update} WHERE id = (SELECT max(id) FROM runs)", wall_time, reached, reason
    )


def last(db: Db) -> DaemonRun | None:
    row = db.row("SELECT until, reached, reason FROM runs ORDER BY id DESC LIMIT 1")
    return None if row is None else DaemonRun(row[0], bool(row[1]), row[2])


def unfinished(db: Db) -> Instant | None:
    """Return when the last run began, if it has not recorded a stop."""
    last = "SELECT iif(stopped IS NULL, started, NULL) FROM runs ORDER BY id DESC LIMIT 1"
    began: Instant | None = db.value(last)
    return began


def end_unfinished(db: Db, wall_time: Instant, reason: str | None = None) -> None:
    """Mark unfinished runs as stopped, so that they are not reported as crashes."""
    db.execute("UPDATE runs SET stopped = ?, reason = ? WHERE stopped IS NULL", wall_time, reason)


def death(db: Db) -> str | None:
    """Of the last daemon. Only to be asked while none is running."""
    if (began := int(marks.get(db, *STARTING) or 0) or unfinished(db)) is None:
        return None
    return (
        f"The daemon that began at {iso(began)} died: it was killed or crashed, or the machine "
        "went down. What it had committed is safe."
    )
