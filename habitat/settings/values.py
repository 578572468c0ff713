"""Money, durations and times, read as people type them."""

import re
import unicodedata
from collections.abc import Callable
from datetime import UTC, date, datetime, time, tzinfo
from decimal import Decimal
from typing import TypeVar
from urllib.parse import urlsplit

from actors.time import DAY, HOUR, MILLISECOND, MINUTE, SECOND, WEEK, Duration, Instant, to_instant
from habitat.errors import BadInput
from habitat.text import clip, quote

T = TypeVar("T")

_MAX_DOLLARS = 10**9
_MAX_DURATION = 100 * 365 * DAY
_DOLLARS = re.compile(r"(?:us\$|\$|usd)?\s*([\d.,_]+)\s*(?:\$|usd|dollars?)?")
_PLAIN_NUMBER = re.compile(r"(?:\d[\d_]*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+")
_DURATION_PART = re.compile(r"(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)(?:\s|,|and\b)*")
_UNITS = {
    spelling: size
    for size, spellings in (
        (MILLISECOND, "ms millisecond milliseconds"),
        (SECOND, "s sec secs second seconds"),
        (MINUTE, "m min mins minute minutes"),
        (HOUR, "h hr hrs hour hours"),
        (DAY, "d day days"),
        (WEEK, "w wk wks week weeks"),
    )
    for spelling in spellings.split()
}
_TIME_OF_DAY = re.compile(r"(\d{1,2})(?:[:.h](\d{2})(?::00)?)?\s*(?:([ap])\.?m\.?)?")


def typed(name: str, text: str, read: Callable[[str], T]) -> T:
    """Read what a user typed with one of this module's readers. Raises BadInput, citing `name`."""
    try:
        return read(text)
    except ValueError as error:
        raise BadInput(f"{name} {quote(clip(text, 30))} {error}") from None


def _tidy(value: object) -> str:
    return unicodedata.normalize("NFKC", str(value)).strip().lower()


def micro_usd(value: object) -> int:
    text = format(Decimal(repr(value)), "f") if isinstance(value, float) else _tidy(value)
    match = _DOLLARS.fullmatch(text)
    if match is None:
        raise ValueError('is not an amount of US dollars, zero or more. Write 5, "5.00" or "$5".')
    if not _PLAIN_NUMBER.fullmatch(match[1]):
        raise ValueError('could mean more than one amount. Use a point for cents: "1500.50".')
    dollars = Decimal(re.sub("[,_]", "", match[1]))
    if dollars > _MAX_DOLLARS:
        raise ValueError(f"is more than the limit of ${_MAX_DOLLARS:,}.")
    micro = dollars * 1_000_000
    if micro != micro.to_integral_value():
        raise ValueError("is finer than a millionth of a dollar. Use six decimals at most.")
    return int(micro)


def duration(value: object) -> Duration:
    text = _tidy(value)
    parts = _DURATION_PART.findall(text[:100])
    if not parts or _DURATION_PART.sub("", text[:101]) or any(u not in _UNITS for _, u in parts):
        raise ValueError('is not a duration. Give it a unit: "90s", "15m", "1h30m", "30d", "12w".')
    total = int(sum(Decimal(count) * _UNITS[unit] for count, unit in parts))
    if total > _MAX_DURATION:
        raise ValueError("is longer than the limit of 100 years.")
    return total


def time_of_day(value: object) -> time:
    match = _TIME_OF_DAY.fullmatch(_tidy(value))
    if match is not None:
        hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return time(hour % 12 + 12 * (half == "p") if half else hour, minute)
    raise ValueError('is not a time of day. Write it like "06:30".')


def moment(value: object) -> datetime:
    """A date and time, which has no zone if none was given."""
    if isinstance(value, datetime):
        found = value
    elif isinstance(value, date):
        found = datetime.combine(value, time())
    else:
        found = _parse_moment(_tidy(value).upper())
    if not 1971 <= found.year <= 2999:
        raise ValueError("is outside the years 1971 to 2999.")
    return found


def instant(value: object, zone: tzinfo = UTC) -> Instant:
    """A time with no zone of its own is taken to be in `zone`."""
    found = moment(value)
    return to_instant(found if found.tzinfo else found.replace(tzinfo=zone))


def _parse_moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    from dateutil import parser

    def zone_of(name: str | None, offset: int | None) -> int | None:
        if name and offset is None:
            raise ValueError(name)  # CST alone is three different zones.
        return offset

    if re.search(r"(GMT|UTC)\s*[+-]\d", text):  # dateutil reads these with the sign reversed.
        text = re.sub("GMT|UTC", "", text)
    try:
        # A missing or ambiguous part shows as a difference between the two readings.
        one, other = (
            parser.parse(
                text[:100],
                default=datetime(year, part, part),  # noqa: DTZ001
                dayfirst=dayfirst and not re.match(r"\d{4}", text),
                tzinfos=zone_of,
            )
            for year, part, dayfirst in ((2000, 1, False), (2004, 3, True))
        )
    except (ValueError, ArithmeticError):
        raise ValueError("is not a time. Write it like 2026-03-27T08:00:00Z.") from None
    if one != other:
        raise ValueError("could mean more than one date. Write it like 2026-03-27T08:00:00Z.")
    return one


def is_web_address(url: str) -> bool:
    """Return whether it is an http or https address with a host, a valid port and no space."""
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(is_whole) and url.isprintable() and " " not in url
