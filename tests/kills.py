"""Killing a daemon again and again, and checking its home each time."""

import random
import signal
import subprocess
import sys
from collections import Counter
from datetime import datetime, timedelta
from itertools import pairwise

from habitat.home import integrity
from tests.crashing import PLACES
from tests.homes import running, small_home, society, status, table, wait_until

AGENTS = ("Ada", "Bo", "Cy")
NEVER = "2900-01-01"
TABLES = ("journal", "ledger", "dreams", "messages")


def kill_repeatedly(folder, kills, seed=1):
    """Returns how many kills fell in each place, and how many days the society lived."""
    home = small_home(
        folder / "home", agents=AGENTS, each='heartbeat = "4h"', budget="daily_income = 1"
    )
    society("run", home, "--for", "1h")
    chance, places = random.Random(seed), [*PLACES, "on progress", "on progress"]
    kept, counts = {name: [] for name in TABLES}, Counter()
    for number in range(kills):
        place = places[number % len(places)]
        _kill(home, place, chance, len(kept["journal"]))
        counts[place] += 1
        assert integrity.problems(home) == [], f"after kill {number}, {place}"
        for name, before in kept.items():
            kept[name] = table(home, name)
            assert kept[name][: len(before)] == before, f"kill {number} took rows from {name}"
    last = datetime.fromisoformat(kept["ledger"][-1]["time"])
    end = (last + timedelta(days=2)).replace(hour=8, minute=0, second=0)
    society("run", home, "--until", end.isoformat())
    society("check", home)
    days = (end - datetime.fromisoformat("2026-01-01T08:00Z")).days
    _assert_nothing_lost_or_doubled(home, days)
    return counts, days


def _kill(home, place, chance, entries):
    if place in PLACES:
        count = (
            chance.randint(1, 4) if "dream" in place or "copy" in place else chance.randint(2, 30)
        )
        command = [sys.executable, "-m", "tests.crashing", home, NEVER, place, str(count)]
        assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    else:
        target = entries + chance.randint(1, 30)
        with running(home, "--until", NEVER):
            wait_until(lambda: sum(agent["wakes"] for agent in status(home).values()) >= target)


def _assert_nothing_lost_or_doubled(home, days):
    for name in AGENTS:
        entries = table(home, "journal", agent=name)
        times = [datetime.fromisoformat(entry["time"]) for entry in entries]
        gaps = [later - earlier for earlier, later in pairwise(times)]
        assert all(timedelta(hours=4) <= gap < timedelta(hours=4, minutes=5) for gap in gaps)
        assert len(table(home, "wakes", agent=name, outcome="ok")) == len(entries)
        assert len((home / "agents" / name / "journal.jsonl").read_text().splitlines()) == len(
            entries
        )
        incomes = [row["memo"] for row in table(home, "ledger", agent=name, kind="income")]
        nights = [dream["night"] for dream in table(home, "dreams", agent=name)]
        assert len(incomes) == len(set(incomes)) == days
        assert nights == incomes
        assert len(table(home, "calls", agent=name, process="dream", outcome="ok")) == days
    assert table(home, "events", kind="edit") == table(home, "events", kind="alert") == []
