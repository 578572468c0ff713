"""Keeps a home as this release makes it, for every later release to open.

    python -m tests.releases.keep [CHECKOUT]

It writes format-N.tar.xz beside itself: the home, and what the release exported from it. Run it
whenever the store's format is settled. CHECKOUT is the source of another release.
"""

import io
import os
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

HERE = Path(__file__).parent

CONFIG = """\
[society]
clock = "virtual"
model = "rules"
world = "island"
timezone = "Europe/Berlin"
start = 2026-03-28T17:00:00Z

[budget]
seed = "5.00"
daily_income = "1.00"
daily_upkeep = "0.05"

[memory]
embedder = "none"
batch = 3

[learning]
batch = 3

[[agents]]
name = "Ada"
spine = "Tend the garden."
soul = "I trust what grows slowly."
reads = "*"
{channels}
[[agents]]
name = "Žofie"
spine = "Map the shore."
reads = "*"
{channels}
[[events]]
at = "4h"
say = "A storm is coming."

[[events]]
at = "17h"
agents = ["Ada"]
fund = "2.50"
"""
_FIRST_WITH_CHANNELS = 8


def keep(checkout, folder):
    def python(*arguments):
        return subprocess.run(
            [sys.executable, "-P", *arguments],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": str(checkout)},
            stdout=subprocess.PIPE,
            check=True,
        ).stdout

    def society(*arguments):
        return python("-m", "society", *arguments)

    home = folder / "home"
    home.mkdir()
    newest = max(int(file.name[:3]) for file in checkout.glob("habitat/**/migrations/*.sql"))
    channels = 'channels = ["commons"]\n' if newest >= _FIRST_WITH_CHANNELS else ""
    (home / "society.toml").write_text(CONFIG.format(channels=channels), "utf-8")
    society("run", "home", "--for", "5h")
    society("say", "home", "Žofie", "灯台はどこですか。 Where is the lighthouse?")
    society("fund", "home", "Žofie", "1.25")
    (home / "agents/Ada/WORKING_MEMORY.md").write_text("The beans need water.\n")
    society("run", "home", "--for", "11h")
    society("check", "home")

    tables = python("-c", "import society; print(*society.open('home').tables)").decode().split()
    kept = {f"exports/{table}.jsonl": society("export", "home", table) for table in tables}
    kept["status.json"] = society("status", "home", "--json")
    with closing(sqlite3.connect(home / "society.db")) as store:
        store.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    files = (path for path in sorted(home.rglob("*")) if path.is_file())
    kept |= {str(path.relative_to(folder)): path.read_bytes() for path in files}

    for name, content in kept.items():
        for place in (folder, checkout, sys.prefix):
            assert os.fsencode(place) not in content, f"{name} names {place}"
    target = HERE / f"format-{newest}.tar.xz"
    with tarfile.open(target, "w:xz") as archive:
        for name, content in kept.items():
            member = tarfile.TarInfo(name)  # With no owner and no date.
            member.size, member.mode = len(content), 0o600
            archive.addfile(member, io.BytesIO(content))
    return target


if __name__ == "__main__":
    source = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE.parents[1]
    with tempfile.TemporaryDirectory() as scratch:
        print(keep(source.resolve(), Path(scratch)))
