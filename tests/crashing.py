"""`python -m tests.crashing HOME UNTIL PLACE N`: a daemon that kills itself, with SIGKILL.

It dies the Nth time that it comes to PLACE. Batches are committed far more often than usual, so
that commits fall inside wakes, dreams and payments.
"""

import os
import signal
import sys

from dreams.night import records
from habitat.files import copies
from habitat.money import ledger
from habitat.records import journal
from habitat.store.writer import Store
from society.cli import main
from society.runtime import background_tasks

PLACES = {
    "before a commit": (Store, "commit", False),
    "after a commit": (Store, "commit", True),
    "in a wake's transaction": (journal, "append", True),
    "in a dream's transaction": (records, "add", True),
    "in a payment": (ledger, "move", True),
    "before a copy is noted": (copies, "remember", False),
    "after a copy is written": (copies, "write_whole", True),
}


def kill_at(owner, name, afterwards, count):
    original, visits = getattr(owner, name), iter(range(count - 1))

    def fatal(*arguments, **options):
        is_last = next(visits, None) is None
        result = original(*arguments, **options) if afterwards or not is_last else None
        if is_last:
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    setattr(owner, name, fatal)


if __name__ == "__main__":
    home, until, place, count = sys.argv[1:]
    background_tasks._BATCH_AGE = 0
    kill_at(*PLACES[place], int(count))
    sys.argv[1:] = ["run", home, "--until", until]
    main()
