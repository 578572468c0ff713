"""Six agents over all four protocols, against strict loopback servers that keep their own bills."""

import random
from contextlib import ExitStack, contextmanager

from tests.homes import make_home
from tests.servers import SERVERS, Answer, sensible

FAULTS = {"busy": 0.04, "down": 0.04, "hang": 0.004, "drop": 0.02, "gateway": 0.01, "cut": 0.03}
WORDS = [
    "tide",
    "lamp",
    "bread",
    "letter",
    "debt",
    "swallow",
    "rain",
    "neighbour",
    "question",
    "promise",
    "winter",
    "garden",
]


def lifelike(prompt):
    """Entries of 20 to 70 words, and now and then a note or a second round of tools."""
    if "sleep" not in prompt.tools:
        return sensible(prompt)
    chance = random.Random(prompt.text)

    def prose(fewest, most):
        return " ".join(chance.choices(WORDS, k=chance.randint(fewest, most))) + "."

    luck, calls = chance.random(), []
    if prompt.step == 0 and luck < 0.05 and len(prompt.tools) > 1:
        return Answer(calls=[("read_file", {"path": "."})])
    if luck > 0.85 and "note" in prompt.tools:
        calls.append(("note", {"to": "operator", "text": prose(10, 30)}))
    return Answer(calls=[*calls, ("sleep", {"journal": prose(20, 70)})])


@contextmanager
def frontier(path, *, faults=None, heartbeat="4h", timeout="3s"):
    """Yields the home, the servers by model name, and the environment that holds their keys."""
    with ExitStack() as stack:
        servers = {
            f"m{n}": stack.enter_context(kind(script=lifelike, faults=faults or {}, seed=n))
            for n, kind in enumerate(SERVERS)
        }
        models = "\n".join(
            s.toml(name, timeout=timeout, patience="10s") for name, s in servers.items()
        )
        agents = "".join(
            f'[[agents]]\nname = "Agent-{n}"\nmodel = "m{n % 4}"\n'
            f'heartbeat = "{heartbeat}"\nreads = "*"\n'
            for n in range(6)
        )
        home = make_home(
            path,
            '[society]\nclock = "virtual"\nmodel = "m0"\n[memory]\nembedder = "none"\n[budget]\n'
            "seed = 20\nwake_cap = 1\nagent_daily_cap = 10\ndaily_cap = 40\ntotal_cap = 40\n"
            f"{models}\n{agents}",
        )
        yield home, servers, {k: v for server in servers.values() for k, v in server.env.items()}
