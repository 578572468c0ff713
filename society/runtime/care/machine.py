"""Trouble with the machine that stops nothing yet: a disk that fills, a clock that jumps."""

from actors.steady import LONGEST_STEP
from actors.time import HOUR, MINUTE, SECOND, WEEK, Duration, Instant, spell
from habitat.agent import metabolism
from habitat.agent.context import Society
from habitat.records import events
from habitat.store import timekeeping
from habitat.store.db import Txn
from habitat.store.state import EVERYONE, Slot
from society.runtime.care import disk

ROUND = 2 * SECOND
LOW_BYTES = 100 * 10**6
BELIEVED_AFTER = HOUR
"""A virtual machine that is paused wakes to a true time that its boot clock knows nothing of."""

_MOST_BELIEVED = WEEK
_AHEAD_SINCE = Slot[Instant | None]("clock ahead since", int | None, None)
_DISK, _CLOCK = "low disk", "clock set back"


async def keep_watch(society: Society) -> None:
    while True:
        await society.wall.sleep(ROUND)
        _look_at_disk(society)
        _look_at_clock(society)


def _look_at_disk(society: Society) -> None:
    """Once it is full, a channel's outbox can no longer take an alert."""
    store, free = society.store, disk.free_bytes(society.home)
    is_told, left = events.was_told(store, _DISK), f"The disk has {free // 10**6:,} MB free"
    if free < LOW_BYTES and not is_told:
        store.transact(events.alert_once, _DISK, f"{left}. When it is full, the society pauses.")
    elif free >= 2 * LOW_BYTES and is_told:
        store.transact(events.end_incident, _DISK, f"{left} again.")


def _look_at_clock(society: Society) -> None:
    store, steady = society.store, society.wall.steady
    assert steady is not None
    gap, since = steady.gap(), _AHEAD_SINCE.get(store)
    if (is_ahead := gap > LONGEST_STEP) != (since is not None):
        store.transact(_AHEAD_SINCE.set, EVERYONE, steady.now() if is_ahead else None)
    elif since is not None and gap <= _MOST_BELIEVED and steady.now() - since >= BELIEVED_AFTER:
        steady.believe()
        store.transact(_skip_the_gap, society)
        gap = 0
    timekeeping.remember(store, society.wall)
    if abs(gap) > LONGEST_STEP:
        if not events.was_told(store, _CLOCK):
            store.transact(events.alert_once, _CLOCK, _about_the_jump(gap))
    elif events.was_told(store, _CLOCK):
        store.transact(events.end_incident, _CLOCK, "The society keeps the machine's time again.")


def _skip_the_gap(txn: Txn, society: Society) -> None:
    _AHEAD_SINCE.set(txn, EVERYONE, None)
    for name in society.agents:
        metabolism.SETTLED.set(txn, name, txn.time)


def _about_the_jump(gap: Duration) -> str:
    size = spell(round(abs(gap) / MINUTE) * MINUTE)
    if gap < 0:
        return (
            f"The machine's clock has been set back by {size}. The society lives on by its own "
            "time, a little slower, until they agree."
        )
    until = f"it has held for {spell(BELIEVED_AFTER)}" if gap <= _MOST_BELIEVED else "a reboot"
    return (
        f"The machine's clock has jumped {size} ahead of the time that has passed. The society "
        f"lives on by its own time, and does not believe the jump until {until}."
    )
