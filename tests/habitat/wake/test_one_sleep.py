from datetime import datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from actors.time import to_datetime, to_instant
from habitat.agent.upcoming import upcoming
from tests.homes import calling, on_wakes, prompts, run, say, sleep, small_home, table

BERLIN = ZoneInfo("Europe/Berlin")
FRIDAY = to_instant(datetime(2026, 3, 27, 10, tzinfo=BERLIN))  # Summer time begins on Sunday.


def live(home, length, *replies):
    waiting = iter(replies)
    run(home, length, on_wakes(lambda _: next(waiting, calling(sleep()))))


@pytest.mark.parametrize(
    ("wish", "minutes", "told"),
    [
        ({"wake_in": "5h", "once": True}, [300, 120], "5h, as you asked for that once"),
        ({"wake_in": "1s", "once": True}, [15, 120], "15m, as you asked for that once"),
        ({"wake_in": "today at 1pm"}, [300, 120], "4h59m, as you asked for that once"),
        ({"once": True}, [120, 120], "2h"),
        ({"wake_in": "3h"}, [180, 180], "3h"),
    ],
)
def test_one_sleep_may_leave_the_interval_alone_and_outlasts_a_stop(tmp_path, wish, minutes, told):
    home = small_home(tmp_path, agents=["Ada"])
    live(home, "10m", calling(sleep(**wish)))
    live(home, "8h")
    times = [datetime.fromisoformat(entry["time"]) for entry in table(home, "journal")]
    assert [(b - a) // timedelta(minutes=1) for a, b in pairwise(times[:3])] == minutes
    assert f"You slept {told}. Your interval is {minutes[1] // 60}h." in prompts(home, "Ada")[1]


def test_an_early_wake_comes_with_its_reason(tmp_path):
    home = small_home(tmp_path, agents=["Ada"], each='heartbeat = "6h"')
    live(home, "5h")
    say(home, "Ada", "Are you there?")
    live(home, "7h")
    _, early, usual = prompts(home, "Ada")
    assert ", until a note from the operator woke you. Your interval is 6h." in early
    assert "You slept 6h. Your" in usual


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("in 90 minutes", "03-27 11:30"),
        ("11:00", "03-27 11:00"),
        ("9am", "03-28 09:00"),
        ("Tomorrow at noon", "03-28 12:00"),
        ("Friday", "04-03 09:00"),
        ("on Mon, 18:30", "03-30 18:30"),
        ("2026-04-10", "04-10 09:00"),
        ("2026-04-10 07:15", "04-10 07:15"),
        ("2026-04-10T07:15:00Z", "04-10 09:15"),
        ("10 April 2026, 7pm", "04-10 19:00"),
        ("today 8am", "03-27 08:00"),
    ],
)
def test_times_are_read_as_they_are_written(text, meant):
    assert f"{to_datetime(upcoming(text, FRIDAY, BERLIN), BERLIN):%m-%d %H:%M}" == meant


@pytest.mark.parametrize(
    "text", ["", "at", "9", "soon", "tomorrow 25:00", "2026-02-30", "3/4/2026"]
)
def test_a_time_that_is_unclear_is_not_guessed(text):
    with pytest.raises(ValueError, match=r"time|date"):
        upcoming(text, FRIDAY, BERLIN)
