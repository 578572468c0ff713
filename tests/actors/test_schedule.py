from datetime import datetime, time
from zoneinfo import ZoneInfo

import pytest

from actors.schedule import Daily, Interval, last_due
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
@pytest.mark.parametrize("hour", [time(2, 30), time()])
def test_a_daily_time_fires_once_on_every_day_of_a_year(zone, hour):
    times = fires(Daily(hour, ZoneInfo(zone)), "2027-01-01T12:00Z", 365)
    days = [to_datetime(each, ZoneInfo(zone)).toordinal() for each in times]
    assert days == list(range(days[0], days[0] + 365))


def test_a_time_in_the_spring_gap_fires_an_hour_later_even_when_asked_inside_it():
    daily = Daily(time(2, 30), BERLIN)
    assert iso(daily.next_after(at("2027-03-28T03:10+02:00"))) == "2027-03-28T01:30:00Z"


def test_a_time_that_autumn_repeats_fires_once():
    times = fires(Daily(time(2, 30), BERLIN), "2027-10-31T00:00+02:00", 2)
    assert list(map(iso, times)) == ["2027-10-31T00:30:00Z", "2027-11-01T01:30:00Z"]


def test_of_many_missed_times_the_last_is_made_up():
    hourly = Interval(HOUR, anchor=5)
    assert last_due(hourly, after=5, now=3 * DAY) == 3 * DAY - HOUR + 5
    assert last_due(hourly, after=5, now=HOUR) is None
