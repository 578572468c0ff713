"""Ten agents on `rules` live 30 virtual days, whole and then with a stop on day 13.

python -m benchmarks.month
"""

import resource
import tempfile
import time
from pathlib import Path

from habitat.store.declared import exports_of
from tests.homes import make_home, society, table

CONFIG = """
[society]
clock = "virtual"
model = "rules"
[budget]
daily_income = "1.00"
[[agents]]
name = "Agent"
count = 10
reads = "*"
"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        whole, broken = (make_home(Path(folder, name), CONFIG) for name in ("whole", "broken"))
        began = time.perf_counter()
        society("run", whole, "--for", "30d")
        seconds = time.perf_counter() - began
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        wakes, dreams = (len(table(whole, name)) for name in ("journal", "dreams"))
        print(f"{seconds:.1f} s ({used.ru_utime + used.ru_stime:.1f} s of CPU):", end=" ")
        print(f"{wakes:,} wakes, {dreams} dreams")
        society("run", broken, "--for", "13d")
        society("run", broken, "--for", "17d")
        differing = [
            name
            for name in exports_of(None)
            if society("export", whole, name).stdout != society("export", broken, name).stdout
        ]
        print(f"Stopped on day 13, {len(differing)} exports differ.", *differing)
