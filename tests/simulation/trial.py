"""Trying one seed."""

import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tests.simulation import mind, promises, scenario
from tests.simulation.life import Life


@dataclass
class Verdict:
    seed: int
    broken: list
    """Each a promise, and how it was broken."""
    seen: Counter

    def __str__(self):
        found = "".join(f"\n  {promise}: {how}" for promise, how in self.broken[:5])
        again = f"python -m benchmarks.soak --first {self.seed} --count 1 --keep FOLDER"
        return f"Seed {self.seed} broke a promise.{found}\nTo repeat it: {again}"


def try_seed(seed, keep=None):
    if keep is not None:
        return try_scenario(scenario.draw(seed), keep / str(seed))
    memory = Path("/dev/shm")  # The store syncs each commit.
    with tempfile.TemporaryDirectory(dir=memory if memory.is_dir() else None) as folder:
        return try_scenario(scenario.draw(seed), Path(folder))


def try_scenario(drawn, folder):
    life = Life(drawn, folder / "life").live().recover()
    (folder / "log.jsonl").write_text(life.log, "utf-8")
    broken = [(name, how) for name, check in promises.PROMISES.items() for how in check(life)]
    tables = life.endings[-1].tables
    seen = life.machine.struck + Counter(
        {
            f"{drawn.kind} seeds": 1,
            "wakes": len(tables["wakes"]),
            "dreams": len(tables["dreams"]),
            "paid calls": len(life.provider.bill),
            "commands": len(life.operator.commands),
            "posts": len(life.platform.all_posts),
            "letters": len(life.mail.letters),
            "letters on a yes": sum(letter.is_approved for letter in life.mail.letters),
            "letters of lost days": sum(letter.is_lost for letter in life.mail.letters),
            "orders obeyed": sum(mind.OBEYED in line.said for line in life.provider.served),
            "moves": len(life.rows("world_inputs", kind="act")),
            "steps of play": len(life.rows("wakes", trigger="play")),
            "deaths": sum(row["kind"] == "death" for row in tables["events"]),
            "caps reached": sum("is reached" in row["text"] for row in tables["events"]),
        }
    )
    if drawn.kind == scenario.TWINS:
        twin = Life(drawn, folder / "twin", luck=1).live(extra_stops=1).recover()
        if life.ran_cleanly and twin.ran_cleanly:
            broken += [("Repeatable", how) for how in promises.repeatable(life, twin)]
            seen["twins compared"] += 1
    return Verdict(drawn.seed, broken, seen)
