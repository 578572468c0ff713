"""The date in a heading or a file's name, in the spellings that note-taking programs use."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC

from actors.time import Instant
from habitat.errors import BadInput
from society.features.importing.items import Options, ReadWarning, excerpt
from society.features.importing.times import Times

_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_YEAR = r"(?:19|20)\d\d"
_FORMS = (
    rf"{_YEAR}[-_./]\d\d?[-_./]\d\d?",
    rf"{_YEAR}(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])",
    rf"{_YEAR} ?[年년] ?\d\d? ?[月월] ?\d\d?[日일]",
    rf"\d\d?[-_./]\d\d?[-_./]{_YEAR}",
    rf"{_DAY}[-_ ](?:of )?{_MONTH},?[-_ ]{_YEAR}",
    rf"(?<![a-z]){_MONTH}[-_ ]{_DAY},?[-_ ]{_YEAR}",
)
_DATE = re.compile(
    rf"(?<!\d)({'|'.join(_FORMS)})"
    r"(?:(?:[-T _]|(?<=\d{8}))([01]\d|2[0-3]):?([0-5]\d)(?::\d\d)?( ?[ap]m\b)?(Z| UTC)?)?(?!\d)",
    re.IGNORECASE,
)


def date_in(text: str, options: Options) -> Instant | None:
    try:
        return _read(text, options)
    except (ValueError, BadInput):
        return None


def without_date(text: str, options: Options) -> str:
    """Remove the date from a title. One that cannot be read stays, as it is nowhere else."""
    return text if date_in(text, options) is None else _DATE.sub("", text, count=1)


def date_warnings(text: str, file: str, options: Options) -> Iterator[ReadWarning]:
    try:
        _read(text, options)
    except BadInput:
        yield ReadWarning(
            f"{file}: the date in {excerpt(text)} was not used, as it could be day/month or "
            "month/day. Add --dates day-first or --dates month-first."
        )
    except ValueError:
        pass  # It only looked like a date.


def _read(text: str, options: Options) -> Instant | None:
    if (found := _DATE.search(text)) is None:
        return None
    day, hour, minute, half, utc = found.groups("")
    if day.isdecimal():
        day = f"{day[:4]}-{day[4:6]}-{day[6:]}"
    day = re.sub("[-_]", " " if re.search("[a-zA-Z]", day) else "/", day)
    time = f" {hour}:{minute}{half}" if hour else ""
    return Times(replace(options, zone=UTC) if utc else options).read(day + time, "")
