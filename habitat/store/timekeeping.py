"""A home's steady time outlasts its processes, for as long as the machine stays up."""

from actors.real_clock import RealClock
from actors.steady import Steady
from actors.time import SECOND
from habitat.store.db import Db
from habitat.store.writer import Store


def steady(db: Db, wall: RealClock, *, is_the_societys: bool) -> Steady:
    """Return the home's steady clock. As the society's own, it resumes at the last transaction."""
    booted = db.value("SELECT booted FROM boots WHERE id = ?", wall.boot)
    not_before = (db.last_time() or 0) if is_the_societys else 0
    return Steady(wall.machine_time, wall.uptime, booted, not_before)


def remember(store: Store, wall: RealClock) -> None:
    if wall.boot is None or wall.steady is None or wall.steady.booted is None:
        return
    known = store.value("SELECT booted FROM boots WHERE id = ?", wall.boot)
    if known is None or wall.steady.booted - known > SECOND:
        store.write_unversioned("DELETE FROM boots")
        store.write_unversioned("INSERT INTO boots VALUES (?, ?)", wall.boot, wall.steady.booted)
