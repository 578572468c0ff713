from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from actors.schedule import Cron, Interval, last_due
from actors.time import DAY, HOUR, iso, to_datetime, to_instant

BERLIN = ZoneInfo("Europe/Berlin")


def at(text):
    return to_instant(datetime.fromisoformat(text))


def fires(schedule, start, count):
    times = [at(start)]
    for _ in range(count):
        times.append(schedule.next_after(times[-1]))
    return times[1:]


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"])
@pytest.mark.parametrize("line", ["30 2 * * *", "0 0 * * *"])
def test_a_daily_line_fires_once_on_every_day_of_a_year(zone, line):
    times = fires(Cron(line, ZoneInfo(zone)), "2027-01-01T12:00Z", 365)
    days = [to_datetime(time, ZoneInfo(zone)).toordinal() for time in times]
    assert days == list(range(days[0], days[0] + 365))


def test_a_time_in_the_spring_gap_fires_an_hour_later_even_when_asked_inside_it():
    cron = Cron("30 2 * * *", BERLIN)
    assert iso(cron.next_after(at("2027-03-28T03:10+02:00"))) == "2027-03-28T01:30:00Z"


def test_a_time_that_autumn_repeats_fires_once():
    times = fires(Cron("30 2 * * *", BERLIN), "2027-10-31T00:00+02:00", 2)
    assert list(map(iso, times)) == ["2027-10-31T00:30:00Z", "2027-11-01T01:30:00Z"]


@pytest.mark.parametrize(
    ("weekdays", "expected"),
    [
        ("0", "Sun Sun Sun"),
        ("7", "Sun Sun Sun"),
        ("SUN-TUE", "Sun Mon Tue"),
        ("6-1", "Sat Sun Mon"),
    ],
)
def test_weekdays_count_from_sunday(weekdays, expected):
    times = fires(Cron(f"0 9 * * {weekdays}", UTC), "2027-01-01T00:00Z", 3)
    assert " ".join(f"{to_datetime(time):%a}" for time in times) == expected


def test_a_day_and_a_weekday_mean_either():
    times = fires(Cron("0 0 13 * fri", UTC), "2027-01-02T00:00Z", 3)
    assert [to_datetime(time).day for time in times] == [8, 13, 15]


@pytest.mark.parametrize("line", ["* * * *", "0 0 * * 8", "61 * * * *"])
def test_a_wrong_line_is_refused(line):
    with pytest.raises(ValueError, match=r"five fields|weekday|61"):
        Cron(line, UTC)


def test_of_many_missed_times_the_last_is_made_up():
    hourly = Interval(HOUR, anchor=5)
    assert last_due(hourly, after=5, now=3 * DAY) == 3 * DAY - HOUR + 5
    assert last_due(hourly, after=5, now=HOUR) is None
