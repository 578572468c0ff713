"""Import and recall at 10,000 and 100,000 memories. Usage: python benchmarks/memory.py

The records are generated conversations whose words follow Zipf's law, and each query is a few
words of one of them. The vectors are sums of random word vectors, in the default embedder's
length: the search does the same work on them, and nobody waits for 110,000 embeddings.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

import anyio
import numpy as np

from actors.time import MINUTE, SECOND, iso
from habitat.memory import graph, query
from habitat.memory.catalog import Catalog
from habitat.memory.meaning import Meaning
from habitat.memory.recall import Search
from habitat.store.db import Db
from habitat.store.writer import Store

CONFIG = """
[society]
clock = "virtual"
model = "rules"
[memory]
embedder = "none"
[[agents]]
name = "Reader"
"""
VOCABULARY = 30_000
FILLER = 60
"""The ranks that "the", "of" and their like would hold. The index leaves those out."""
START = 1_700_000_000 * SECOND
QUERIES = 500


class WordSums:
    def __init__(self):
        self.vectors = np.random.default_rng(1).normal(size=(VOCABULARY, 384)).astype(np.float32)

    async def identity(self):
        return "word sums"

    async def embed(self, agent, texts):
        ranks = [[int(word[1:]) for word in text.split()] for text in texts]
        return np.array([self.vectors[words].sum(0) for words in ranks])


class Stopped:
    def now(self):
        return START


def conversations(count, random):
    odds = 1 / (FILLER + np.arange(VOCABULARY))
    drawn = random.choice(VOCABULARY, (count, 25), p=odds / odds.sum())
    for turn, words in enumerate(drawn):
        yield {
            "id": f"t{turn}",
            "time": iso(START + (turn + turn // 25 * 240) * MINUTE),
            "speaker": ("Ada", "Bo")[turn % 2],
            "text": " ".join(f"w{word}" for word in words[: random.integers(6, 26)]),
        }


def time_import(home, records):
    (home / "society.toml").write_text(CONFIG)
    (home / "talk.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    began = time.perf_counter()
    command = [sys.executable, "-m", "society", "import", home, "Reader", home / "talk.jsonl"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"  import: {time.perf_counter() - began:.1f} s, {peak:.0f} MB at most")


def link_at_random(txn, count, random):
    for tail, head in random.integers(1, count + 1, (2 * count, 2)).tolist():
        graph.link(
            txn, "Reader", tail, head, "supports", random.random(), graph.Provenance("society")
        )


async def time_recall(db, meaning, asked):
    seconds, found = [], 0
    for text, answer in asked:
        reading = query.read(Catalog.of(db, "Reader"), text, START)
        probe = await meaning.probe(db, "Reader", reading.topic) if meaning else None
        began = time.perf_counter()
        catalog = Catalog.of(db, "Reader")
        hits = Search(db, catalog, query.read(catalog, text, START)).recall(10, probe)
        seconds.append(time.perf_counter() - began)
        found += any(answer in hit.memory.sources for hit in hits)
    print(
        f"  recall by keywords{' and vectors' if meaning else ''}: {median(seconds) * 1e3:.2f} ms "
        f"median, {quantiles(seconds, n=20)[-1] * 1e3:.2f} ms at the 95th percentile, "
        f"{found / len(asked):.0%} found"
    )
    return median(seconds)


async def measure(count):
    print(f"{count:,} memories, {2 * count:,} links")
    random = np.random.default_rng(count)
    records = list(conversations(count, random))
    asked = [
        (f"{turn['speaker']} {' '.join(turn['text'].split()[:5])}", turn["id"])
        for turn in random.choice(records, QUERIES)
    ]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        time_import(home, records)
        with Store(home, Stopped()) as store:
            store.transact(link_at_random, count, random)
        with Db.snapshot(home) as db:
            return [await time_recall(db, by, asked) for by in (None, Meaning(home, WordSums()))]


async def main():
    small, large = await measure(10_000), await measure(100_000)
    print(f"Ten times the memories: {large[0] / small[0]:.2f} and {large[1] / small[1]:.2f} times")
    print(f"Load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    anyio.run(main)
