"""Schedules are calculators: given an instant, they name the next one."""

import re
from dataclasses import dataclass
from datetime import UTC, time, timedelta, tzinfo
from functools import lru_cache
from typing import Any, Protocol

from actors.time import Duration, Instant, to_datetime, to_instant

_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_WEEKDAY_TERM = re.compile(r"(\*|\w+)(?:-(\w+))?(?:/([1-9]\d*))?")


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


class Cron:
    """A five-field crontab line in a time zone.

    A time that the spring change skips fires an hour later; one that autumn repeats fires once.
    """

    def __init__(self, line: str, zone: tzinfo) -> None:
        fields = line.lower().split()
        if len(fields) != 5:
            raise ValueError(f"a cron line has five fields, and {line!r} has {len(fields)}")
        minute, hour, day, month, weekday = fields
        weekdays = _weekday_names(weekday)
        # Given both a day and a weekday, cron takes either. APScheduler wants both.
        either = not day.startswith("*") and not weekday.startswith("*")
        days = [(day, "*"), ("*", weekdays)] if either else [(day, weekdays)]
        self._triggers = [_trigger(minute, hour, d, month, w) for d, w in days]
        self._line = line
        self._zone = zone
        # Every agent asks about the same few instants.
        self._next_after = lru_cache(maxsize=64)(self._look_up)
        self._last_asked = self._last_found = 0

    @classmethod
    def daily(cls, at: time, zone: tzinfo) -> "Cron":
        return cls(f"{at.minute} {at.hour} * * *", zone)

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
            fires = [trigger.get_next_fire_time(None, reading) for trigger in self._triggers]
            if not any(fires):
                raise ValueError(f"the cron line {self._line!r} never fires")
            reading = min(fire for fire in fires if fire)
            fires_at = to_instant(reading.replace(tzinfo=self._zone, fold=0))
            if fires_at > instant:
                return fires_at
            reading += timedelta(seconds=1)


def _trigger(minute: str, hour: str, day: str, month: str, weekdays: str) -> Any:
    from apscheduler.triggers.cron import CronTrigger

    return CronTrigger(
        minute=minute, hour=hour, day=day, month=month, day_of_week=weekdays, timezone=UTC
    )


def _weekday_names(field: str) -> str:
    """Spell weekdays out, because cron counts from Sunday and APScheduler from Monday."""
    names = []
    for term in field.split(","):
        match = _WEEKDAY_TERM.fullmatch(term)
        if match is None:
            raise ValueError(f"{term!r} is not a weekday")
        first, last, step = match.groups()
        start = 0 if first == "*" else _weekday_number(first)
        end = _weekday_number(last) if last else 6 if first == "*" or step else start
        span = range(start, (end if end >= start else end + 7) + 1, int(step or 1))
        names += [_WEEKDAYS[number % 7] for number in span]
    return ",".join(dict.fromkeys(names))


def _weekday_number(word: str) -> int:
    if word in _WEEKDAYS:
        return _WEEKDAYS.index(word)
    if word.isdecimal() and int(word) <= 7:
        return int(word)
    raise ValueError(f"{word!r} is not a weekday")
