"""Wakes a second, beside LangGraph: through the OpenAI SDK, and on `rules`.

python -m benchmarks.targets --peers PYTHON sdk rules

A shared machine's speed drifts, so the peer and we take turns. Figures are medians, then ranges.
Through the SDK the seconds are of CPU, since the stand-in shares the machine. On `rules` they are
of the wall clock, and then of CPU.
"""

import json
import random
import re
import statistics
import subprocess
from collections import defaultdict
from functools import cache
from pydoc_data.topics import topics

from benchmarks.bill import NAMES
from benchmarks.running import (
    EVERY_TEN_MINUTES,
    bytes_in,
    cpu_seconds,
    home_of,
    run,
    run_command,
)
from tests.homes import make_home
from tests.servers import Answer, ChatServer, sensible

ROUNDS = 3
DAYS, WAKES_A_DAY = 10, 12 * len(NAMES)
WARM_UP = 2 * WAKES_A_DAY
"""Wakes that are not timed, on either side. Libraries load when they are first used."""


@cache
def _sentences():
    """Real English that comes with Python: the plain sentences of its language reference."""
    text = " ".join(" ".join(topics.values()).replace('"', "").split())
    return list(dict.fromkeys(re.findall(r"(?<=\. )[A-Z][A-Za-z ,;’-]{40,300}\.(?= )", text)))


def _writing(prompt):
    if "sleep" not in prompt.tools:
        return sensible(prompt)
    chance, words = random.Random(prompt.text), []
    while len(words) < 100:
        words += chance.choice(_sentences()).split()
    return Answer(calls=[("sleep", {"journal": " ".join(words)})])


class Timing(ChatServer):
    """It reads its client's CPU time at each wake, so that both sides are timed in one way."""

    def __init__(self):
        super().__init__(self._answer, key=None)

    def parse(self, body, headers):
        assert not body.pop("stream", False)  # LangChain says so, and Society says nothing.
        return super().parse(body, headers)

    def _answer(self, prompt):
        if prompt.tools:
            self._used.append(cpu_seconds(self._client.pid))
        return _writing(prompt)

    def serve_to(self, command):
        """Return the command's wakes in a second of CPU, and the bodies of all its calls."""
        self._used, self.exchanges = [], []
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as self._client:
            assert self._client.wait() == 0, f"{command} failed"
        assert not self.rejections, self.rejections
        timed = sorted(self._used)[WARM_UP:]
        return (len(timed) - 1) / (timed[-1] - timed[0]), [each.body for each in self.prompts]


def talking_home(folder, server):
    agents = (f'[[agents]]\nname = "{name}"\nheartbeat = "2h"\nreads = "*"\n' for name in NAMES)
    return make_home(
        folder,
        '[society]\nclock = "virtual"\nmodel = "it"\n[memory]\nembedder = "none"\n[budget]\n'
        f"seed = 100\ntotal_cap = 500\ndaily_cap = 500\n{server.toml('it')}\n{''.join(agents)}",
    )


def sdk(folder, peers, rounds=ROUNDS):
    """Six agents read each other and write 100 words every 2 hours, with their nights and jobs."""
    ours, theirs = [], []
    for number in range(rounds):
        (place := folder / f"sdk-{number}" / "peer").mkdir(parents=True)
        with Timing() as server:
            home = talking_home(place.with_name("home"), server)
            rate, calls = server.serve_to(run_command(home, f"{DAYS}d"))
            ours.append(rate)
            if peers.python:
                (place / "calls.json").write_text(json.dumps(calls))
                where = server.url, server.model, len(NAMES)
                rate, copies = server.serve_to(peers.command("langgraph_calls", place, *where))
                assert sorted(map(_gist, copies)) == sorted(map(_gist, calls))
                theirs.append(rate)
    wakes = sum("tools" in body for body in calls)
    yield f"Through the OpenAI SDK, with real text: {_compared(ours, theirs, 2)}"
    yield (
        f"Such a wake, with its {len(calls) / wakes:.2f} calls: "
        f"{1000 / statistics.median(ours):.1f} ms of CPU, {bytes_in(home) / wakes / 1000:.1f} kB "
        "of disk"
    )
    if theirs:
        size = (place / "checkpoints.db").stat().st_size / wakes / 1000
        yield f"In LangGraph: {1000 / statistics.median(theirs):.1f} ms, {size:.1f} kB"


def _gist(body):
    asked = [body.get(key) for key in ("messages", "tools", "response_format")]
    return json.dumps(asked, sort_keys=True)


def rules(folder, peers, rounds=ROUNDS):
    """100 agents for 12 hours, with no night. LangGraph's turn is two plain functions."""
    kinds = {
        "On rules, with defaults": ('heartbeat = "15m"', False, 10),
        "With memory and learning off": ('heartbeat = "15m"', True, 20),
        "With defaults, all reading each other": (EVERY_TEN_MINUTES, False, None),
    }
    turns, wakes = defaultdict(list), defaultdict(list)
    for number in range(rounds):
        (place := folder / f"rules-{number}").mkdir(parents=True)
        if theirs := peers("langgraph_turns", place):
            for clock in ("seconds", "cpu_seconds"):
                turns[clock].append(theirs["count"] / theirs[clock])
        for kind, (name, (each, is_bare, _)) in enumerate(kinds.items()):
            ours = run(home_of(place / str(kind), 100, each, is_bare=is_bare), "12h")
            wakes[name, "seconds"].append(len(ours.wakes) / ours.wakes[-1])
            wakes[name, "cpu_seconds"].append(len(ours.wakes) / ours.cpu_seconds)
    for name, (*_, target) in kinds.items():
        yield f"{name}: {_compared(wakes[name, 'seconds'], turns['seconds'], target)}"
        yield f"  By CPU time: {_compared(wakes[name, 'cpu_seconds'], turns['cpu_seconds'], None)}"
    if theirs:
        size, once = theirs["bytes"] / theirs["count"], peers("langgraph_turns", folder, "exit")
        yield (
            f"LangGraph, 100 threads: {_spread(turns['seconds'], 0)} turns a second, "
            f"{_spread(turns['cpu_seconds'], 0)} by CPU time, {size / 1000:.1f} kB a turn; "
            f"{once['count'] / once['seconds']:.0f} a second with durability=exit"
        )


def _compared(ours, theirs, target):
    told = f"{_spread(ours, 0)} wakes a second"
    if not theirs:
        return told
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    return f"{told}, {_spread(ratios, 1)}× LangGraph{f' (target {target}×)' if target else ''}"


def _spread(figures, places):
    middle, least, most = (f"{of(figures):.{places}f}" for of in (statistics.median, min, max))
    return middle if len(figures) == 1 else f"{middle} ({least} to {most})"
