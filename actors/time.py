"""Time as integer microseconds, so that sums are exact and histories compare equal."""

from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import TypeAlias

Instant: TypeAlias = int
"""Microseconds since 1970-01-01 UTC."""
Duration: TypeAlias = int

MILLISECOND: Duration = 1_000
SECOND: Duration = 1_000_000
MINUTE: Duration = 60 * SECOND
HOUR: Duration = 60 * MINUTE
DAY: Duration = 24 * HOUR
WEEK: Duration = 7 * DAY

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ISO_SECONDS = [f":{second:02}Z" for second in range(60)]


def to_instant(moment: datetime) -> Instant:
    return (moment - _EPOCH) // timedelta(microseconds=1)


def to_datetime(instant: Instant, zone: tzinfo = UTC) -> datetime:
    return (_EPOCH + timedelta(microseconds=instant)).astimezone(zone)


def iso(instant: Instant) -> str:
    """ISO 8601 in UTC, to the second."""
    return _iso_minute(instant // MINUTE) + _ISO_SECONDS[instant // SECOND % 60]


@lru_cache(maxsize=4_096)
def _iso_minute(minute: int) -> str:
    return to_datetime(minute * MINUTE).isoformat(timespec="minutes").removesuffix("+00:00")


@lru_cache(maxsize=256)
def spell(duration: Duration) -> str:
    """The two largest units of a duration, as people type them: `1h30m`."""
    if duration < SECOND:
        return f"{duration // MILLISECOND}ms" if duration >= MILLISECOND else "0s"
    parts: list[str] = []
    for unit, size in (("d", DAY), ("h", HOUR), ("m", MINUTE), ("s", SECOND)):
        count, duration = divmod(duration, size)
        if count or parts:
            parts.append(f"{count}{unit}" if count else "")
    return "".join(parts[:2])
