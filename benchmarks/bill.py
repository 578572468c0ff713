"""The tokens and dollars of one life, through each vendor's SDK. `make bench` prints it.

python -m benchmarks.bill [--checkout FOLDER]

Six agents read each other, wake every 2 hours, and write 100 varied words, for 3 days. Stand-ins on
loopback count 4 bytes as a token, and bill by each vendor's prices and its rules for caches and
tiers. Their half-price tiers are never slow or busy, so the figure without those is given too.

For the real clock, the same life is run with the stand-in's and the society's wall clocks following
the virtual one, so that caches expire, and with only those calls waiting that would wait there.

Where a vendor's cache makes whole tool schemas the cheaper, Society sends those, so tokens differ
by vendor. With --fold, all get the folded ones.

With --checkout it measures another version, such as the release, and prints figures for `RELEASE`.
"""

import argparse
import json
import os
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import anyio

from actors.time import DAY, SECOND
from habitat.agent.context import Agent
from habitat.model.protocol import Wait
from society.runtime import daemon
from tests.homes import make_home, society, table
from tests.servers import Answer, GeminiServer, MessagesServer, ResponsesServer, sensible

DAYS, NAMES = 3, ("Ada", "Bo", "Cy", "Dee", "Eli", "Fay")
VENDORS = {
    # The listed prices of input, output, and cache reads and writes; and the least that is cached.
    MessagesServer: (("3", "15", "0.30", "3.75"), 1_024),
    ResponsesServer: (("5", "30", "0.50", "6.25"), 1_024),
    GeminiServer: (("1.50", "9", "0.15", "1.50"), 4_096),
}
PROSE = """
the and of to a in that it was for with as but at from not they this by had have one all we there
when would more if out so said what up about into than only other new some could time these two then
first now like over even most made after also many before must through back where much way well down
tide lamp bread letter debt swallow rain neighbour question promise winter garden harbour ladder
salt market orchard window river copper thread lantern morning silence bridge kettle meadow stranger
map wonder carry mend borrow count answer forget notice gather listen argue return follow measure
plant quiet bright narrow patient broken early honest distant warm strange careful heavy
plain slowly again
"""
WORDS = PROSE.split()


class Bill(NamedTuple):
    """The first wake's input tokens, and then for each agent and day."""

    first: int
    tokens: int
    wake_tokens: int
    micro_usd: int


RELEASE = {
    ("anthropic", "virtual"): Bill(1370, 46408, 37300, 129150),
    ("anthropic", "real"): Bill(1370, 46446, 37323, 183813),
    ("openai", "virtual"): Bill(1475, 47907, 38508, 363473),
    ("openai", "real"): Bill(1475, 47907, 38508, 363473),
    ("google", "virtual"): Bill(1394, 46528, 37533, 89080),
    ("google", "real"): Bill(1394, 46528, 37533, 89080),
}
"""Of commit 0c7c678, by provider and clock."""


def living(prompt):
    if "sleep" not in prompt.tools:
        return _with_no_false_citation(sensible(prompt), prompt)
    chance = random.Random(prompt.text)
    sentences = (" ".join(chance.choices(WORDS, k=20)).capitalize() + "." for _ in range(5))
    return Answer(calls=[("sleep", {"journal": " ".join(sentences)})])


def _with_no_false_citation(answer, prompt):
    """Filler is no entry's id, and would be asked for again. So the keeper keeps nothing."""
    if prompt.schema is None:
        return answer
    value = json.loads(answer.text)
    for name, items in value.items():
        first = items[0] if isinstance(items, list) and items else None
        if isinstance(first, dict) and name != "signs" and not _is_a_dream(prompt):
            value[name] = []
    return Answer(json.dumps(value))


def _is_a_dream(prompt):
    return "dream" in prompt.text[:400].lower()


def measure(folder, kind, clock, tier=None, checkout=None, *, fold=False):
    prices, least = VENDORS[kind]
    with kind(living, cache_minimum=least, key=None) as server:
        server.prices = dict(zip(server.prices, prices, strict=True))
        server.limits_schemas = False  # Or the release would be spared its memory keeper.
        agents = (f'[[agents]]\nname = "{name}"\nheartbeat = "2h"\nreads = "*"\n' for name in NAMES)
        window = 'window = "0"\n' if clock == "real" and not checkout else ""
        wake = "[wake]\nfold_tools = true\n" * fold
        home = make_home(
            folder / f"bill-{server.provider}-{clock}-{tier}",
            f'[society]\n{window}clock = "virtual"\nmodel = "it"\n[memory]\nembedder = "none"\n'
            f"{wake}[budget]\nseed = 100\ntotal_cap = 100\ndaily_cap = 100\n"
            f"{server.toml('it', **({'tier': tier} if tier else {}))}\n{''.join(agents)}",
        )
        if checkout:
            _run_checkout(checkout, home, server, clock)
        elif clock == "real":
            anyio.run(_run_as_if_real, home, server)
        else:
            society("run", home, "--for", f"{DAYS}d")
    assert not server.rejections, server.rejections
    if not checkout:
        assert sum(call["micro_usd"] for call in table(home, "calls")) == server.billed_micro_usd
    assert _outcomes(home) == {"ok"}, "a retry would be counted"
    wakes = [each.counts.input for each in server.exchanges if each.prompt.tools]
    assert len(wakes) == 12 * DAYS * len(NAMES), f"{home.name} had only {len(wakes)} wakes"
    totals = sum(e.counts.input for e in server.exchanges), sum(wakes), server.billed_micro_usd
    return Bill(wakes[0], *(total // (DAYS * len(NAMES)) for total in totals))


def _outcomes(home):
    """From the store itself, which another version may have made."""
    with closing(sqlite3.connect(home / "society.db")) as db:
        return {outcome for (outcome,) in db.execute("SELECT outcome FROM calls")}


async def _run_as_if_real(home, server):
    usual = Agent.account

    def account(agent, model=None, wait=Wait.NEVER):
        return replace(usual(agent, model), can_wait=wait)

    clocks = []
    with patch.object(Agent, "account", account):
        async with daemon.started(home, now=lambda: clocks[0].now() if clocks else 0) as living:
            clocks.append(living.clock)
            server.now = lambda: living.clock.now() / SECOND
            await daemon.live(living, daemon.Limit(DAYS * DAY), None)


def _run_checkout(checkout, home, server, clock):
    """Its marks must not depend on the time. The stand-in reads the time from its wakes."""

    def told_time():
        for exchange in reversed(server.exchanges):
            text = exchange.prompt.text if exchange.prompt and exchange.prompt.tools else ""
            if found := re.search(r"It is \w+ (\d+ \w+ \d+, \d+:\d+)", text):
                told = datetime.strptime(found[1], "%d %B %Y, %H:%M").replace(tzinfo=UTC)
                return told.timestamp()
        return 0

    if clock == "real":
        server.now = told_time
    command = [sys.executable, "-m", "society", "run", home, "--for", f"{DAYS}d"]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    subprocess.run(command, cwd=checkout, env=environment, check=True, capture_output=True)


def bill(folder, peers=None, *, fold=False):
    for kind in VENDORS:
        for clock in ("virtual", "real"):
            then = RELEASE[kind.provider, clock]
            tiers = "auto", "standard"
            now, in_full = (measure(folder, kind, clock, tier, fold=fold) for tier in tiers)
            if clock == "virtual":
                yield (
                    f"{kind.model}, a first wake: {now.first:,} tokens, "
                    f"the release {then.first:,} (target 700)"
                )
                yield (
                    f"{kind.model}, input per agent-day: {now.tokens:,} tokens, "
                    f"{now.wake_tokens:,} in wakes; {now.tokens / then.tokens:.2f}× "
                    f"the release's {then.tokens:,} (target 0.75×)"
                )
            yield (
                f"{kind.model}, {clock} clock: ${now.micro_usd / 1e6:.4f} per agent-day, "
                f"{now.micro_usd / then.micro_usd:.2f}× the release (target 0.5×); "
                f"{in_full.micro_usd / then.micro_usd:.2f}× with no half-price tier"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checkout", type=Path, help="Another version's source, to measure.")
    parser.add_argument("--fold", action="store_true", help="Set wake.fold_tools.")
    given = parser.parse_args()
    checkout = given.checkout
    with tempfile.TemporaryDirectory() as scratch:
        if checkout is None:
            for line in bill(Path(scratch), fold=given.fold):
                print(line, flush=True)
        for kind in VENDORS if checkout else ():
            for clock in ("virtual", "real"):
                found = measure(Path(scratch), kind, clock, checkout=checkout.resolve())
                print(f'("{kind.provider}", "{clock}"): Bill{tuple(found)},', flush=True)
