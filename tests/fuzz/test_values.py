"""Money, durations and times."""

from datetime import time
from zoneinfo import ZoneInfo

import pytest
from hypothesis import strategies as st

from actors.time import DAY, SECOND, iso, spell
from habitat.memory import dates
from habitat.settings import values
from tests.fuzz.damage import damaged, fuzz, odd_values, read_or_refused

NOW = values.instant("2026-03-27T08:00Z")
ZONE = ZoneInfo("Pacific/Kiritimati")


@fuzz(damaged("$1,500.25", "0.000001 USD", "1_000", "5") | odd_values)
def test_money(typed):
    with read_or_refused(ValueError):
        assert 0 <= values.micro_usd(typed) <= 10**15


@fuzz(st.integers(0, 10**15))
def test_money_comes_back_to_the_millionth(micro_usd):
    whole, part = divmod(micro_usd, 10**6)
    assert values.micro_usd(f"${whole:,}.{part:06}") == micro_usd


@fuzz(damaged("1h30m", "2 hours and 5 minutes", ".5d", "12w") | odd_values)
def test_a_duration(typed):
    with read_or_refused(ValueError):
        assert 0 <= values.duration(typed) <= 36_500 * DAY


@fuzz(st.integers(0, 10**9))
def test_a_spelled_duration_reads_back_to_its_second_unit(seconds):
    spelled = spell(seconds * SECOND)
    assert 0.95 * seconds * SECOND <= values.duration(spelled) <= seconds * SECOND
    assert spell(values.duration(spelled)) == spelled


@fuzz(damaged("06:30", "6.30 p.m.", "18h05") | odd_values)
def test_a_time_of_day(typed):
    with read_or_refused(ValueError):
        assert isinstance(values.time_of_day(typed), time)


@fuzz(damaged("2026-03-27T08:00:00+01:00", "27 March 2026 8:00 pm GMT+2", "3/27/26") | odd_values)
def test_a_time(typed):
    with read_or_refused(ValueError):
        assert "1970" < iso(values.instant(typed, ZONE)) < "3001"


def test_a_time_with_endless_minutes_is_no_time():
    with pytest.raises(ValueError, match="is not a time"):
        values.instant(f"2026-01-01 10:{'9' * 30}", ZONE)


@fuzz(st.integers(400 * 86_400, 1_000 * 365 * 86_400))
def test_a_time_comes_back(seconds):
    assert values.instant(iso(seconds * SECOND), ZONE) == seconds * SECOND


@fuzz(damaged("on 8 May, 2023", "last week", "3 days ago", "2026-03-01", "in March 2026"))
def test_the_dates_in_a_query(query):
    with read_or_refused(()):
        assert all(start < end for start, end, *_ in dates.periods(query, NOW, ZONE))
