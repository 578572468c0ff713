"""Schedules are calculators: given an instant, they name the next one."""

from dataclasses import dataclass
from datetime import UTC, time, timedelta, tzinfo
from functools import lru_cache
from typing import Protocol

from actors.time import Duration, Instant, to_datetime, to_instant


class Schedule(Protocol):
    def next_after(self, instant: Instant) -> Instant: ...


def last_due(schedule: Schedule, after: Instant, now: Instant) -> Instant | None:
    """The latest time in (`after`, `now`], so that however many were missed, one is made up."""
    latest = None
    while (after := schedule.next_after(after)) <= now:
        latest = after
    return latest


@dataclass(frozen=True, slots=True)
class Interval:
    every: Duration
    anchor: Instant = 0

    def next_after(self, instant: Instant) -> Instant:
        return instant + self.every - (instant - self.anchor) % self.every


class Daily:
    """One time of day in a time zone.

    A time that the spring change skips fires an hour later; one that autumn repeats fires once.
    """

    def __init__(self, at: time, zone: tzinfo) -> None:
        from apscheduler.triggers.cron import CronTrigger

        self._trigger = CronTrigger(hour=at.hour, minute=at.minute, timezone=UTC)
        self._zone = zone
        # Every agent asks about the same few instants.
        self._next_after = lru_cache(maxsize=64)(self._look_up)
        self._last_asked = self._last_found = 0

    def next_after(self, instant: Instant) -> Instant:
        return self._next_after(instant)

    def _look_up(self, instant: Instant) -> Instant:
        if not self._last_asked <= instant < self._last_found:
            self._last_asked, self._last_found = instant, self._calculate(instant)
        return self._last_found

    def _calculate(self, instant: Instant) -> Instant:
        # In a zone with summer time, the trigger skips days and fires twice. So it counts plain
        # wall-clock readings, labelled UTC, from early enough to see one that a change has moved.
        reading = to_datetime(instant, self._zone).replace(tzinfo=UTC) - timedelta(hours=3)
        while True:
            reading = self._trigger.get_next_fire_time(None, reading)
            fires_at = to_instant(reading.replace(tzinfo=self._zone, fold=0))
            if fires_at > instant:
                return fires_at
            reading += timedelta(seconds=1)
