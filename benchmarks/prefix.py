"""How much of each wake's prompt is a byte-identical prefix of the same agent's last one.

python -m benchmarks.prefix

The `openlife` preset lives 14 virtual days: on `rules`, and against a loopback server that writes
longer entries. A prompt is its tools, then its system text, then its message, as providers order
them for their caches.
"""

import json
import tempfile
from pathlib import Path
from statistics import mean

from habitat.text import common_start
from society.runtime import presets
from tests.frontier import lifelike
from tests.homes import edit_config, society, table
from tests.servers import ChatServer


def shares(home):
    last, wakes = {}, set()
    wake_of = {call["id"]: call["wake"] for call in table(home, "calls")}
    for row in table(home, "transcripts", process="wake"):
        if wake_of[row["id"]] in wakes:  # A later step repeats the first, which would flatter.
            continue
        wakes.add(wake_of[row["id"]])
        request = row["request"]
        sections = (block["text"] for block in (*request["system"], *request["prompt"]))
        prompt = json.dumps(request["tools"], separators=(",", ":")) + "\n\n".join(sections)
        if row["agent"] in last:
            yield len(common_start(last[row["agent"]], prompt).encode()) / len(prompt.encode())
        last[row["agent"]] = prompt


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, ChatServer(script=lifelike) as server:
        for model in ("rules", "server"):
            home = Path(folder, model)
            presets.write(home, "openlife", model="rules", clock="virtual")
            edit_config(home, '"rules"', f'"{model}"')
            edit_config(home, "[budget]", f"{server.toml('server')}\n[budget]")
            society("run", home, "--for", "14d", env=server.env)
            found = sorted(shares(home))
            print(
                f"{model}: mean {mean(found):.1%}, median {found[len(found) // 2]:.1%}, "
                f"tenth percentile {found[len(found) // 10]:.1%}, over {len(found):,} wakes"
            )
