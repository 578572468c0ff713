"""A time to come, as an agent writes it: `3h`, `09:00`, `Friday 9am`, `2026-03-27 08:00`."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo

from actors.time import Instant, to_datetime, to_instant
from habitat.settings import values

_MORNING = time(9)
"""The time of a day that is given without one."""
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_AHEAD = {"today": 0, "tomorrow": 1}
_FILLER = re.compile(r"\b(?:in|at|on|until)\b|,(?!\d)")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def upcoming(text: str, now: Instant, zone: tzinfo) -> Instant:
    """Return the time meant, which is past only if its day is named. Raise ValueError."""
    words = _FILLER.sub(" ", text.lower()).replace("noon", "12:00").split()
    with suppress(ValueError):
        return now + values.duration(" ".join(words))
    today = to_datetime(now, zone).date()
    if days := _days_named(words[0], today) if words else None:
        words = words[1:]
    try:
        at = _time_of_day(" ".join(words)) if words or not days else _MORNING
    except ValueError:
        return values.instant(text, zone)
    days = days or [today, today + timedelta(1)]
    times = [to_instant(datetime.combine(day, at, zone)) for day in days]
    return next((each for each in times if each > now), times[-1])


def _days_named(word: str, today: date) -> list[date]:
    """Return the days that a word may mean, the soonest first."""
    if word in _DAYS_AHEAD:
        return [today + timedelta(_DAYS_AHEAD[word])]
    for number, name in enumerate(_WEEKDAYS):
        if word in (name, name[:3]):
            ahead = (number - today.weekday()) % 7
            return [today + timedelta(ahead), today + timedelta(ahead + 7)]
    return [values.moment(word).date()] if _DATE.fullmatch(word) else []


def _time_of_day(text: str) -> time:
    if text.isdecimal():
        raise ValueError("could be an hour of the day, or a number of hours or minutes.")
    return values.time_of_day(text)
