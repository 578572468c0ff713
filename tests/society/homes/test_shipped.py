"""The recording that comes with Society."""

from datetime import datetime, timedelta

from society.homes.recorded.unpacking import shipped
from tests.homes import society, status, table


def test_it_is_small_and_unpacks_as_two_sound_weeks_of_three_agents(tmp_path):
    assert shipped().stat().st_size < 1_000_000
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "no models")}
    shown = society("demo", "--recorded", home := tmp_path / "home", env=offline).stdout
    assert "This life is a recording" in shown
    society("check", home)

    assert sum(agent["wakes"] > 0 for agent in status(home).values()) >= 3
    born = datetime.fromisoformat(table(home, "events", kind="birth")[0]["time"])
    now = datetime.fromisoformat(society("status", home).stdout.split()[0])
    assert now - born >= timedelta(days=14)
