"""Simulate many societies under faults, and check every promise after each.

python -m benchmarks.soak [--first SEED] [--count N] [--jobs N] [--keep FOLDER] [--fuzz EXAMPLES]
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import time
import traceback
from collections import Counter
from functools import partial
from pathlib import Path

from tests.simulation.trial import Verdict, try_seed

_FUZZ_TESTS = Path(__file__).parents[1] / "tests" / "fuzz"
_PATIENCE_SECONDS = 600
_PROGRESS_EVERY = 100


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=5_000, help="how many seeds")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many processes")
    parser.add_argument("--keep", type=Path, help="leave each seed's home and log in this folder")
    parser.add_argument("--fuzz", type=int, default=0, help="then give each parser so many inputs")
    given = parser.parse_args()
    if given.jobs < 1 or min(given.count, given.fuzz) < 0:
        parser.error("--jobs must be 1 or more, and --count and --fuzz 0 or more")
    seeds = range(given.first, given.first + given.count)
    if given.keep and (taken := [seed for seed in seeds if (given.keep / str(seed)).exists()]):
        parser.error(f"{given.keep / str(taken[0])} exists. Remove it, or name another folder")
    failed = simulate(seeds, given.jobs, given.keep and given.keep.resolve())
    return 1 if (given.fuzz and fuzz(given.fuzz, given.first)) or failed else 0


def simulate(seeds, jobs, keep):
    os.environ["PYTHONHASHSEED"] = "0"  # The order of a set can move the step that a fault strikes.
    seen, failed, cpu = Counter(), [], 0.0
    with multiprocessing.get_context("spawn").Pool(jobs) as pool:
        verdicts = pool.imap(partial(timed, keep=keep), seeds)
        for seed in seeds:
            try:
                verdict, seconds = verdicts.next(_PATIENCE_SECONDS)
            except multiprocessing.TimeoutError:
                sys.exit(f"Seed {seed} gave no verdict in {_PATIENCE_SECONDS} seconds.")
            seen += verdict.seen
            cpu += seconds
            if verdict.broken:
                failed.append(verdict.seed)
                print(verdict, end="\n\n", flush=True)
            if (done := seed - seeds.start + 1) % _PROGRESS_EVERY == 0 and done < len(seeds):
                print(f"{done:,} seeds, {len(failed)} broken, {cpu:.0f} CPU-seconds", flush=True)
    for what, count in sorted(seen.items()):
        print(f"{count:9,}  {what}")
    outcome = f"{len(failed)} broke a promise: {failed}" if failed else "no promise broken"
    print(f"{len(seeds):,} seeds from {seeds.start} in {cpu:.0f} CPU-seconds; {outcome}.")
    return failed


def timed(seed, keep):
    began = time.process_time()
    try:
        verdict = try_seed(seed, keep)
    except Exception:
        verdict = Verdict(seed, [("It could not be checked", traceback.format_exc())], Counter())
    return verdict, time.process_time() - began


def fuzz(examples, seed):
    command = [sys.executable, "-m", "pytest", "-q", "--timeout=0", _FUZZ_TESTS]
    depth = {"FUZZ_EXAMPLES": str(examples), "FUZZ_SEED": str(seed)}
    return subprocess.run(command, env=os.environ | depth).returncode


if __name__ == "__main__":
    sys.exit(main())
