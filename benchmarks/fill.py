"""How full an experiment keeps its provider, against a loopback server with a delay.

python -m benchmarks.targets fill
python -m benchmarks.fill [--days N] [--delay SECONDS] [--ray] [--rate CALLS_A_SECOND]

It is the ready `survival` experiment, of 30 runs, cut short and run through the command on two
cores. The mean is over all the time from the first call to the last reply.
"""

import argparse
import os
import resource
import tempfile
import time
from pathlib import Path

from society.lab.experiment import file, results
from tests.frontier import lifelike
from tests.homes import society
from tests.servers import ChatServer

DELAY, CONCURRENCY, CORES, DAYS = 1.0, 32, 2, 4


class Slow(ChatServer):
    """With a `rate`, it refuses what comes faster, beyond a second's burst."""

    def __init__(self, delay, rate):
        super().__init__(self._slowly, retry_after=1 / (rate or 1))
        self.prices = dict.fromkeys(self.prices, "0.10")  # Or the agents would starve.
        self.spans, self.refused = [], 0
        self._delay, self._rate, self._free_at = delay, rate, 0

    def _slowly(self, prompt):
        began = time.monotonic()
        time.sleep(self._delay)
        self.spans.append((began, time.monotonic()))
        return lifelike(prompt)

    def _draw_fault(self):
        if self._rate is None:
            return None
        now = time.monotonic()
        if self._free_at > now + 1:
            self.refused += 1
            return "busy"
        self._free_at = max(self._free_at, now) + 1 / self._rate
        return None


def measured(folder, days=DAYS, delay=DELAY, ray=False, rate=None):
    folder.mkdir()
    cores, own = os.sched_getaffinity(0), time.process_time()
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with Slow(delay, rate) as server:
        text = file.read("survival").text.replace('model = "rules"', 'model = "house"')
        (path := folder / "fill.toml").write_text(
            f"{text}\n{server.toml('house', concurrency=CONCURRENCY)}"
        )
        os.sched_setaffinity(0, sorted(cores)[:CORES])  # Of this thread, and so of the command.
        began = time.monotonic()
        try:
            flags = ["--pilot", f"{days}d", "--out", folder / "out", *["--ray", "local"] * ray]
            society("experiment", path, *flags, env=server.env)
        finally:
            os.sched_setaffinity(0, cores)
        whole = time.monotonic() - began
    after, spans = resource.getrusage(resource.RUSAGE_CHILDREN), server.spans
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    calling = max(end for _, end in spans) - min(start for start, _ in spans)
    busy = sum(end - start for start, end in spans)
    runs = len(results.load(folder / "out").runs)
    aim = "" if rate else " (target 80%)"  # A rate leaves places empty.
    told = (
        f"{runs} runs on {CORES} cores{' on Ray' * ray}, {delay:g} s a call, concurrency "
        f"{CONCURRENCY}: {busy / calling / CONCURRENCY:.0%} full{aim}; "
        f"{len(spans):,} calls in {calling:.0f} s. With its forecast and report: {whole:.0f} s, "
        f"{busy / whole / CONCURRENCY:.0%} full"
    )
    if not ray:
        told += f", {cpu:.0f} s of CPU"
    told += f". The server: {time.process_time() - own:.0f} s of CPU"
    if rate:
        told += f". Of its {rate:g} calls a second, {len(spans) / calling / rate:.0%} were used"
        told += f", with {server.refused} refusals"
    return told


def fill(folder, peers):
    yield measured(folder / "fill")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=DAYS)
    parser.add_argument("--delay", type=float, default=DELAY)
    parser.add_argument("--ray", action="store_true")
    parser.add_argument("--rate", type=float, help="the server answers 429 above this")
    with tempfile.TemporaryDirectory() as scratch:
        print(measured(Path(scratch, "fill"), **vars(parser.parse_args())))
