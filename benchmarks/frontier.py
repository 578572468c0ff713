"""Six agents over four protocols for 14 virtual days, against loopback servers that keep a bill.

python -m benchmarks.frontier
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

from habitat.money.ledger import dollars
from tests.frontier import FAULTS, frontier
from tests.homes import society, status, table

DAYS = 14


def with_faults(home):
    with frontier(home, faults=FAULTS, heartbeat="2h") as (_, servers, env):
        society("run", home, "--for", f"{DAYS}d", env=env)
    society("check", home)
    calls = table(home, "calls")
    print(f"With faults: {dict(Counter(call['outcome'] for call in calls))}")
    for name, server in servers.items():
        own = [call for call in calls if call["model"] == name]
        answered = sum(call["micro_usd"] for call in own if call["input_tokens"])
        print(
            f"  {type(server).__name__:16} answered: server {server.answered_micro_usd:,}, "
            f"ledger {answered:,}. In all: server {server.billed_micro_usd:,}, "
            f"ledger {sum(call['micro_usd'] for call in own):,}. "
            f"Malformed requests: {len(server.rejections)}."
        )
    alive = sum(agent["alive"] for agent in status(home).values())
    print(f"  {alive} of 6 alive; {dollars(sum(c['micro_usd'] for c in calls))} of a $40 cap.")


def against_the_forecast(home):
    with frontier(home, heartbeat="2h") as (_, _, env):
        forecast = json.loads(society("forecast", home, "--json").stdout)
        society("run", home, "--for", f"{DAYS}d", env=env)
    days = Counter()
    for call in table(home, "calls"):
        days[call["time"][:10]] += call["micro_usd"]
    likely, worst = (forecast[f"{kind}_real_micro_usd_per_day"] for kind in ("likely", "worst"))
    spent = days.total() // DAYS
    print(
        f"Without: forecast {dollars(likely)} a day, spent {dollars(spent)} "
        f"({likely / spent - 1:+.0%}); worst case {dollars(worst)}, "
        f"dearest day {dollars(max(days.values()))}."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with_faults(Path(folder, "faults"))
        against_the_forecast(Path(folder, "calm"))
