"""The report of a home with 70,000 wakes, and each of its plots alone.

python -m benchmarks.report [HOME]

With no HOME, ten agents on `rules` live six days, and that history is repeated a hundred times.
"""

import resource
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from actors.time import DAY
from habitat.home import homes
from habitat.store import past
from society.lab.analyses.scope import AnalysisScope
from society.lab.plots import canvas
from society.lab.plots.home import PLOTS
from tests.homes import make_home, society

CONFIG = """
[society]
clock = "virtual"
model = "rules"
[budget]
daily_income = "1.00"
[memory]
embedder = "none"
[[agents]]
name = "Agent"
count = 10
reads = "*"
"""
DAYS, REPEATS = 6, 100
TABLES = "moments wakes journal calls ledger actions messages documents memories links goals"


def long_lived(home):
    """Only the tables that a report reads are repeated, so this home is good for nothing else."""
    society("run", make_home(home, CONFIG), "--for", f"{DAYS}d")
    with closing(sqlite3.connect(home / "society.db")) as db, db:
        [(txns, memories)] = db.execute(
            "SELECT max(txn), (SELECT max(id) FROM memories) FROM moments"
        )
        db.execute("DROP INDEX memories_by_digest")
        for table in TABLES.split():
            [(rows,)] = db.execute(f"SELECT max(rowid) FROM {table}")
            steps = {"time": DAYS * DAY, "txn": txns, "ended": txns, "tail": memories}
            steps |= {"head": memories, **dict.fromkeys(("id", "number", "version"), rows)}
            names = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            moved = ", ".join(f"{n} + ? * {steps[n]}" if n in steps else n for n in names)
            copy = f"INSERT INTO {table} SELECT {moved.replace('?', '?1')} FROM {table}"
            db.executemany(f"{copy} WHERE rowid <= {rows}", zip(range(1, REPEATS)))
    return home


def measure(home, out):
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    society("report", home, "--out", out)
    seconds, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    canvas.warm()
    with homes.snapshot(home) as db:
        print(f"{db.value('SELECT count(*) FROM wakes'):,} wakes:", end=" ")
        print(f"{seconds:.1f} s ({used:.1f} s of CPU), {out.stat().st_size / 1e6:.1f} MB")
        for when in ("now", "in the past"):
            print(f"Each plot {when}, in seconds of CPU:")
            for name, plot in PLOTS.items():
                began = time.process_time()
                plot.of(AnalysisScope.of(db, homes.config_of(db, home), home=home)).svg(name)
                print(f"  {name:12} {time.process_time() - began:.2f}")
            past.after(db, past.last_txn(db) * 9 // 10)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        home = Path(sys.argv[1]) if sys.argv[1:] else long_lived(Path(folder, "home"))
        measure(home, Path(folder, "report.html"))
