"""Times as transcripts spell them. A day and a month that could be swapped are never guessed."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cached_property

from actors.time import Instant, to_instant
from habitat.errors import BadInput
from habitat.settings import values
from society.features.importing.choices import DateOrder
from society.features.importing.items import Options, ReadWarning, excerpt

_NUMBER = re.compile(r"\d{1,19}(?:[.,]\d{1,20})?")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[./年년] ?(\d\d?) ?[./月월] ?(\d\d?)(?:[.日일]|(?!\d))")
_LONE_HOUR = re.compile(r"^(?=\d:)")
_UNIX_SECONDS = (10**8, 10**10)
_SPREADSHEET_DAYS = (25_934, 73_051)  # From 1971 to 2100.
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001 - a spreadsheet has no zone


class Times:
    """Reads the times of one file."""

    def __init__(self, options: Options, everywhere: Callable[[], Iterable[str]] = tuple) -> None:
        """Take `everywhere`, which gives all the file's times and is called if one is ambiguous."""
        self._options = options
        self._everywhere = everywhere
        self.warnings: dict[ReadWarning, None] = {}

    def read(self, written: str, place: str) -> Instant:
        """Parse a time. Raises ValueError if it is none, and BadInput if the file is ambiguous."""
        moment = self._moment(unicodedata.normalize("NFKC", written[:100]), place)
        if moment.tzinfo is None:
            zone = self._options.zone
            told = f"Times that name no zone were read as {zone}. --timezone changes that."
            self.warnings[ReadWarning(told)] = None
            moment = moment.replace(tzinfo=zone)
        return to_instant(moment)

    def _moment(self, text: str, place: str) -> datetime:
        if _NUMBER.fullmatch(text) and not re.fullmatch(r"(19|20)\d{6}", text):
            return self._from_number(Decimal(text.replace(",", ".")))
        if found := _YEAR_FIRST.search(text):
            text = _with_iso_date(found, *map(int, found.groups()))
        elif found := _YEAR_LAST.search(text):
            first, second, year = int(found[1]), int(found[3]), int(found[4])
            if year < 100:
                year += 1900 if year > 70 else 2000
            if self._order(found, place) is DateOrder.DAY_FIRST:
                first, second = second, first
            text = _with_iso_date(found, year, first, second)
        return values.moment(text.replace(" on ", " "))

    def _from_number(self, number: Decimal) -> datetime:
        if _SPREADSHEET_DAYS[0] <= number < _SPREADSHEET_DAYS[1]:
            self.warnings[
                ReadWarning("Times such as 45054.5 were read as a spreadsheet's days.")
            ] = None
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
        for per_second in (1, 10**3, 10**6, 10**9):
            if _UNIX_SECONDS[0] <= (seconds := number / per_second) < _UNIX_SECONDS[1]:
                return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(
                    microseconds=int(seconds * 10**6)
                )
        raise ValueError("is neither a Unix time nor a spreadsheet's date.")

    def _order(self, date: re.Match[str], place: str) -> DateOrder | None:
        if order := self._options.dates or _only_order(date):
            return order
        if int(date[1]) == int(date[3]) or int(date[1]) > 12:
            return None
        if len(self._orders_in_file) != 1:
            raise BadInput(
                f"{place}: {excerpt(date[0])} could be day/month or month/day, and the file's "
                "other dates do not settle it. Add --dates day-first or --dates month-first."
            )
        return next(iter(self._orders_in_file))

    @cached_property
    def _orders_in_file(self) -> set[DateOrder]:
        dates = filter(None, (_YEAR_LAST.search(time[:100]) for time in self._everywhere()))
        return set(filter(None, map(_only_order, dates)))


def _only_order(date: re.Match[str]) -> DateOrder | None:
    first, second = int(date[1]), int(date[3])
    if second <= 12 < first:
        return DateOrder.DAY_FIRST
    return DateOrder.MONTH_FIRST if first <= 12 < second else None


def _with_iso_date(date: re.Match[str], year: int, month: int, day: int) -> str:
    if not 1 <= month <= 12:  # Or a lenient parser would swap it with the day.
        raise ValueError(f"has no month {month}.")
    rest = f"{date.string[: date.start()]} {date.string[date.end() :]}".strip(" ,[]")
    return f"{year:04}-{month:02}-{day:02} {_LONE_HOUR.sub('0', rest.removeprefix('T'))}".strip()
