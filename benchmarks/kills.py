"""Kill a daemon many times with SIGKILL, and check its home after each.

python -m benchmarks.kills [KILLS]
"""

import sys
import tempfile
from pathlib import Path

from tests.kills import kill_repeatedly

if __name__ == "__main__":
    kills = int(sys.argv[1]) if len(sys.argv) > 1 else 50
    with tempfile.TemporaryDirectory() as folder:
        counts, days = kill_repeatedly(Path(folder), kills)
    for place, count in counts.items():
        print(f"{count:4}  {place}")
    print(f"{kills} kills over {days} virtual days: nothing lost or doubled.")
