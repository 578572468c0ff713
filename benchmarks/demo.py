"""Whether the demo's agents keep to themselves, say something new, and can be told apart.

python -m benchmarks.demo [--config FILE] [--keep FOLDER] [SEED ...]

The demo, or another config, lives its 14 hours once for each seed. What is counted, by program:

- self as other: an entry, note or dream line that holds its writer's name, but for "I am NAME";
- repeats: an entry with over half of its pairs of words in one earlier entry, anyone's;
- misattributed: an entry whose embedding is nearer to another agent's soul and spine than its own.

Each is printed, since such rules both miss and mistake. A kept home is scored without being run.
"""

import argparse
import re
import resource
import tempfile
import tomllib
from collections import Counter
from itertools import pairwise
from pathlib import Path

import anyio
import numpy as np

from habitat.memory.embedders import DEFAULT_MODEL, OnnxEmbedder
from society.cli.run import DEMO_LENGTH, _run
from tests.homes import table

DEMO = Path(__file__).parents[1] / "configs" / "demo.toml"


def pairs(text):
    return set(pairwise(re.findall(r"[\w']+", text.lower())))


def self_as_other(home):
    said = [(row["agent"], row["text"]) for row in table(home, "journal")]
    said += [(row["sender"], row["text"]) for row in table(home, "messages")]
    for dream in table(home, "dreams"):
        said += [(dream["agent"], line) for line in re.findall(r"- (.*) \[", dream["text"])]
    for name, text in said:
        yield name, text, name in re.sub(rf"I(?: am|'m) {name}", "", text)


def repeats(home):
    entries = table(home, "journal")
    for place, entry in enumerate(entries):
        own = pairs(entry["text"])
        shared = max((len(own & pairs(each["text"])) for each in entries[:place]), default=0)
        yield entry["agent"], entry["text"], 2 * shared > len(own)


def misattributed(home):
    agents = tomllib.loads((home / "society.toml").read_text())["agents"]
    entries = table(home, "journal")
    texts = [f"{agent['soul']} {agent['spine']}" for agent in agents]
    texts += [entry["text"] for entry in entries]
    vectors = anyio.run(OnnxEmbedder(DEFAULT_MODEL).embed, "", texts)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = (vectors[len(agents) :] @ vectors[: len(agents)].T).argmax(axis=1)
    for entry, place in zip(entries, nearest, strict=True):
        yield entry["agent"], entry["text"], agents[place]["name"] != entry["agent"]


def live(home, config, seed):
    home.mkdir(parents=True)
    (home / "society.toml").write_text(re.sub(r"(?m)^seed = \d+$", f"seed = {seed}", config))
    before = cpu_seconds()
    _run(home, DEMO_LENGTH, None, as_story=True)
    print(f"CPU seconds: {cpu_seconds() - before:.0f}")


def cpu_seconds():
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(each.ru_utime + each.ru_stime for each in used)


def score(home, found, judged):
    for measure in (self_as_other, repeats, misattributed):
        for name, text, is_amiss in measure(home):
            judged[measure.__name__] += 1
            found[measure.__name__] += is_amiss
            if is_amiss:
                print(f"{measure.__name__}: {name}: {text}")
    calls = table(home, "calls")
    read = sum(call["input_tokens"] - call["cached_tokens"] for call in calls)
    written = sum(call["output_tokens"] for call in calls)
    failed = sum(call["outcome"] != "ok" for call in calls)
    print(f"{len(calls)} calls, {failed} failed; {read:,} tokens read anew, {written:,} written")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("seeds", nargs="*", type=int, default=[1, 2, 3, 4, 5])
    parser.add_argument("--config", type=Path, default=DEMO)
    parser.add_argument("--keep", type=Path)
    asked = parser.parse_args()
    found, judged = Counter(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in asked.seeds:
            home = (asked.keep or Path(scratch)) / f"seed-{seed}"
            if not home.exists():
                live(home, asked.config.read_text(), seed)
            score(home, found, judged)
    print("; ".join(f"{name}: {found[name]} of {count}" for name, count in judged.items()))
