"""The figures of docs/learning.md.

python -m benchmarks.learning season      90 days on `rules`
python -m benchmarks.learning shares      what each preset spends on support processes
python -m benchmarks.learning embedded    what each process says on the embedded model
"""

import re
import sys
import tempfile
from pathlib import Path
from statistics import mean

from society.runtime import presets
from tests.dreams.learning import goatherd
from tests.dreams.learning.lives import PROCESSES, rows
from tests.homes import make_home, run, table

MINDS = ("wake", "play")


def _on_rules(folder, preset):
    text = presets.text_of(preset, model="rules", clock="virtual")
    no_embedder = '[memory]\nembedder = "none"\n'
    text = re.sub(r"(?m)^embedder =.*\n", "", text)
    text, found = re.subn(r"(?m)^\[memory\]\n", no_embedder, text)
    return make_home(folder / preset, text if found else f"{text}\n{no_embedder}")


def season(folder):
    run(home := _on_rules(folder, "starter"), "90d")
    policies = table(home, "selves", file="POLICY.md")
    print(f"POLICY: {len(policies)} versions, at most", end=" ")
    print(f"{max(len(version['text'].strip()) for version in policies)} characters")
    for row in rows(home, "SELECT kind, outcome, count(*) FROM suggestions GROUP BY 1, 2"):
        print("  ", *row)
    lessons = rows(
        home,
        "SELECT count(*), min((SELECT count(*) FROM suggestions WHERE subject = 'lesson:' || lesson"
        " AND agent = e.agent)) > 0 FROM episodes e WHERE lesson IS NOT NULL GROUP BY lesson",
    )
    for name, group in ("once", (1,)), ("twice", (2,)), ("more often", range(3, 10_000)):
        put = [proposed for seen, proposed in lessons if seen in group]
        print(f"Lessons seen {name}: {len(put)}, of which {sum(put)} were proposed")
    for agent in sorted({version["agent"] for version in policies}):
        sizes = [call["input_tokens"] for call in table(home, "calls", agent=agent, process="wake")]
        early, late = mean(sizes[: len(sizes) // 9]), mean(sizes[-(len(sizes) // 9) :])
        print(f"{agent}'s prompts: {early:.0f} tokens early, {late:.0f} late, {late / early:.2f}×")


def shares(folder):
    print("| Preset | Days | Support | Of which learning | Highest agent |\n|---|---|---|---|---|")
    for preset in sys.argv[2:] or presets.names():
        length = {"play": "1d", "island": "3d"}.get(preset, "14d")
        run(home := _on_rules(folder, preset), length)
        spent = rows(home, "SELECT agent, process, total(agent_micro_usd) FROM calls GROUP BY 1, 2")

        def share(counts, of=None, spent=spent):
            own = [(process, cost) for agent, process, cost in spent if of in (None, agent)]
            return sum(cost for process, cost in own if counts(process)) / sum(c for _, c in own)

        def is_support(process):
            return process not in MINDS

        highest = max(share(is_support, agent) for agent, _, _ in spent)
        figures = share(is_support), share(PROCESSES.__contains__), highest
        print(f"| {preset} | {length[:-1]} |", " | ".join(f"{x:.0%}" for x in figures), "|")


def embedded(folder):
    home = goatherd.live(folder)
    last = {row["process"]: row for row in table(home, "transcripts")}
    for process in PROCESSES[:-1]:
        print(f"{process}: {last[process]['reply']['text']}")
    for row in rows(home, "SELECT text FROM remarks UNION ALL SELECT new FROM suggestions"):
        print("Put to the agent:", *row)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"season": season, "shares": shares, "embedded": embedded}[sys.argv[1]](Path(scratch))
