"""What a replay needs beside the history: when the home was opened, run and stopped, and what the
real world answered meanwhile about outages, prices and caps."""

from typing import NamedTuple

from actors.time import Instant
from habitat.store.db import Db, Store
from habitat.text import to_json

OPENED = "opened"
"""For writing. Its value is the time on the wall clock."""
LAST_INPUT = "last input"
"""The id of the newest that was there when it was opened."""
BEGAN = "began"
"""A run. Its value is when that is to end."""
STOPPING = "stopping"
"""Its value is whether the run has failed."""
ENDED = "ended"
"""Its value is whether all work had finished."""
REFEREED = "refereed"
"""A trial's referee looked at the world. Its value is the agent, and whether that ended it."""
REWRITTEN = "rewritten"
"""What came before does not lead to what follows, so a replay starts here. Its value says why."""
_DROPPED = "dropped/"


class Circumstance(NamedTuple):
    after: int
    time: Instant
    subject: str
    value: str


def note(store: Store, subject: str, value: object) -> None:
    note_json(store, subject, to_json(value))


def note_json(store: Store, subject: str, value: str) -> None:
    add = "INSERT INTO circumstances VALUES (NULL, ?, ?, ?, ?)"
    store.note(add, store.last_number, store.clock.now(), subject, value)


def note_dropped(store: Store, table: str, before: Instant) -> None:
    """Retention has been at a table. It stands before all else, so that any fork keeps it."""
    latest = max(before, dropped(store).get(table, 0))
    store.note("DELETE FROM circumstances WHERE subject = ?", _DROPPED + table)
    store.note(
        "INSERT INTO circumstances VALUES (NULL, -1, ?, ?, 'null')", latest, _DROPPED + table
    )


def dropped(db: Db) -> dict[str, Instant]:
    """The tables that are whole only from a time on."""
    rows = db.execute("SELECT subject, time FROM circumstances WHERE after < 0")
    return {subject.removeprefix(_DROPPED): time for subject, time in rows}


def recorded(db: Db) -> list[Circumstance]:
    select = "SELECT after, time, subject, value FROM circumstances WHERE after >= 0 ORDER BY id"
    return list(map(Circumstance._make, db.execute(select)))
