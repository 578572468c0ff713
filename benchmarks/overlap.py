"""How many model calls a virtual society keeps in flight, against a loopback server with a delay.

python -m benchmarks.targets overlap

The mean is over the time in which any call is in flight. It covers a day with its night, every job
and the later steps of wakes.
"""

import random
import time
from collections import Counter

from society.runtime import presets
from tests.frontier import lifelike
from tests.homes import make_home, society, table
from tests.servers import ChatServer

DELAY = 2.0
INTERVALS = ("45m", "1h", "90m", "2h", "150m", "3h")
THIRTY = """
[society]
clock = "virtual"
model = "house"
[budget]
total_cap = "100.00"
[[agents]]
name = "Agent"
count = 30
reads = "*"
"""


def choosing(prompt):
    """Each wake chooses its next interval."""
    answer = lifelike(prompt)
    for name, arguments in answer.calls:
        if name == "sleep":
            arguments["wake_in"] = random.Random(prompt.text).choice(INTERVALS)
    return answer


def in_flight(folder, text, script, length="1d", delay=DELAY):
    spans = []

    def slowly(prompt):
        began = time.monotonic()
        time.sleep(delay)
        spans.append((began, time.monotonic()))
        return script(prompt)

    with ChatServer(slowly) as server:
        model = server.toml("house")
        home = make_home(folder, f'{text}\n[memory]\nembedder = "none"\n{model}')
        society("run", home, "--for", length, env=server.env)
    busy = end = 0
    for began, ended in sorted(spans):
        busy, end = busy + max(0, ended - max(began, end)), max(end, ended)
    mean = sum(ended - began for began, ended in spans) / busy
    together = Counter(call["time"] for call in table(home, "calls"))
    ideal = together.total() / len(together)
    return f"{mean:.1f} in flight, of {len(spans):,} calls; {ideal:.1f} begin at each instant"


def overlap(folder, peers):
    yield f"30 agents, own intervals: {in_flight(folder / 'thirty', THIRTY, choosing)} (target 8)"
    six = presets.text_of("openlife", model="house", clock="virtual")
    yield f"The openlife preset's six: {in_flight(folder / 'six', six, lifelike)} (target 3)"
