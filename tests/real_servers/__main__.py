"""Society against model servers that others wrote, in a network that has only loopback.

`doctor` runs `society doctor --call` on each. In `day`, three agents live a day and a night.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from habitat.home import homes
from habitat.memory import embedders
from habitat.money.ledger import dollars
from habitat.settings.models import model_config
from society.models.local import weights
from tests.homes import make_home
from tests.real_servers.programs import SERVERS, VARIABLES, Bench, find
from tests.society.models.asking import TINY_MODEL

_MOST_OF_NO_USE = 0.05
_SOCIETY = """
[society]
clock = "virtual"
model = "{model}"

[budget]
total_cap = "5.00"

{table}
"""
_AGENT = """
[[agents]]
name = "{name}"
spine = "{spine}"
identity = "I am {name}, and I live in a harbour town."
heartbeat = "{heartbeat}"
heartbeat_min = "{heartbeat}"
heartbeat_max = "{heartbeat}"
reads = "*"
"""
_SPINES = {
    "Marit": "Keep the ferry running, whatever the weather.",
    "Osei": "Bake bread that people cross town for.",
    "Pilar": "Learn the name of every bird on the coast.",
}
_CALLS = """
SELECT c.process, count(*), sum(c.outcome != 'ok' OR coalesce(w.outcome, 'ok') != 'ok'),
    coalesce(sum(c.input_tokens), 0), coalesce(sum(c.output_tokens), 0), sum(c.micro_usd)
FROM calls c LEFT JOIN wakes w ON w.id = c.wake WHERE c.micro_usd > 0 GROUP BY 1
"""
_REFUSED = """
SELECT id, process, outcome, detail FROM calls WHERE micro_usd > 0 AND outcome != 'ok' ORDER BY id
"""


def doctor(home, env, options):
    return _society("doctor", home, "--call", env=env)


def day(home, env, options):
    """A call is of no use if its reply was not taken, or if nothing of its wake was kept."""
    has_run = _society("run", home, "--for", options.length, env=env)
    with homes.snapshot(home) as db:
        rows, refused = db.rows(_CALLS), db.rows(_REFUSED)
    for call, process, outcome, detail in refused:
        print(f"Call {call} ({process}): {outcome}. {detail}")
    for process, calls, vain, read, written, cost in rows:
        tokens = f"{read:,} tokens in, {written:,} out, {dollars(cost)}"
        print(f"{process}: {calls} paid calls, {vain} of no use; {tokens}")
    of_use = {process for process, calls, vain, *_ in rows if calls > vain}
    calls, vain = (sum(row[column] for row in rows) for column in (1, 2))
    if calls:
        print(f"Of {calls} paid calls, {vain} were of no use: {vain / calls:.1%}.")
    return has_run and of_use >= {"wake", "dream", "memory"} and vain < _MOST_OF_NO_USE * calls


def _society(*arguments, env):
    sys.stdout.flush()
    command = [sys.executable, "-m", "society", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | env, check=False).returncode == 0


def _options():
    parser = argparse.ArgumentParser(prog="python -m tests.real_servers", description=__doc__)
    parser.add_argument("job", choices=["doctor", "day"])
    parser.add_argument("--on", nargs="+", choices=SERVERS, help="by default all that suit the job")
    parser.add_argument("--model", default=TINY_MODEL, help="weights, as after `local:`")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--heartbeat", default="4h")
    parser.add_argument("--for", dest="length", default="1d")
    parser.add_argument("--add", default="", help="a line to add to each recipe")
    parser.add_argument("--keep", type=Path, help="a new folder for the homes and servers' logs")
    return parser.parse_args()


def _cut_off_from_the_network():
    """Runs this command again with only loopback, so the recipes' ports are free, too."""
    if shutil.which("bwrap") is None:
        print("Skipped: bwrap is not on PATH, and without it the servers could reach the network.")
        raise SystemExit
    walls = ["--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"]
    env = {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")}
    env |= {"HF_HUB_OFFLINE": "1", "REAL_SERVERS_INSIDE": "1"}
    os.execvpe("bwrap", ["bwrap", *walls, *sys.orig_argv], env)


def _try(server, bench, options):
    """Yields each model's name, and whether all went well."""
    start, programs = SERVERS[server]
    if missing := next((program for program in programs if not find(program)), None):
        print(f"Skipped {server}: {missing} is not on PATH, or named in ${VARIABLES[missing]}.")
        return
    agents = (
        _AGENT.format(name=n, spine=s, heartbeat=options.heartbeat) for n, s in _SPINES.items()
    )
    cast = "".join(agents)
    with start(bench) as (tables, env):
        for name, text in tables.items():
            print(f"\n== {name} ==")
            society = _SOCIETY.format(model=name, table=text + options.add)
            home = make_home(bench.folder / name, society + cast)
            yield name, {"doctor": doctor, "day": day}[options.job](home, env, options)


def main():
    options = _options()
    file = weights.fetch(model_config(f"local:{options.model}", {})).absolute()
    if "REAL_SERVERS_INSIDE" not in os.environ:
        if options.job == "day":
            embedders._Encoder(embedders.DEFAULT_MODEL)
        _cut_off_from_the_network()
    servers = options.on or (SERVERS if options.job == "doctor" else ["llama", "ollama"])
    with tempfile.TemporaryDirectory(prefix="society-real-") as scratch:
        if options.keep:
            options.keep.mkdir(parents=True)
        bench = Bench((options.keep or Path(scratch)).absolute(), file, options.threads)
        results = [result for server in servers for result in _try(server, bench, options)]
    print(
        "", *(f"{name}: {'passed' if passed else 'FAILED'}" for name, passed in results), sep="\n"
    )
    return not all(passed for _, passed in results)


if __name__ == "__main__":
    sys.exit(main())
