"""The valley alone, played by the baseline: who lives at which abundance, and what a wake costs.

python -m benchmarks.valley

There is no daemon here. Thought and upkeep are flat sums, near those of the preset on `rules`.
"""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

import anyio

from actors.real_clock import RealClock
from actors.time import DAY, HOUR, MINUTE, Duration
from society.features.embodiment.baseline import valley as baseline
from world.protocol import Event, Input, Join, Leave, Snapshot, WorldSetting
from world.valley.world import Valleys

SEED_MONEY = 600_000
WAKE_COST = 4_200
DAILY_UPKEEP = 60_000

Player = Callable[[Mapping[str, Any], int, Random], Sequence[Mapping[str, Any]]]
"""From an observation and a balance to the steps of one `act`."""


@dataclass
class Game:
    """A valley with purses in place of a ledger."""

    options: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 1
    scene: str = ""
    now: int = 0
    purses: dict[str, int] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    snapshot: Snapshot | None = None

    def __post_init__(self) -> None:
        self.reopen()

    def reopen(self) -> None:
        options = {**self.options, **({"scene": "mine.toml"} if self.scene else {})}
        self.kind = Valleys(WorldSetting(options, lambda _: self.scene, RealClock(), self.seed))
        self.world = self.kind.open(self.now, self.snapshot)

    async def advance(self, *inputs: Input, by: Duration = 0) -> list[Event]:
        self.now += by
        outcome = await self.world.advance(self.now, inputs)
        for charge in outcome.charges:
            sign = 1 if charge.kind == "earning" else -1
            self.purses[charge.player] += sign * charge.micro_usd
            if charge.to is not None:
                self.purses[charge.to] += charge.micro_usd
        self.snapshot = outcome.snapshot or self.snapshot
        self.events += outcome.events
        return outcome.events

    async def join(self, *names: str) -> None:
        self.purses |= dict.fromkeys(names, SEED_MONEY)
        await self.advance(*map(Join, names))

    async def act(self, name: str, *steps: Mapping[str, Any]) -> list[Event]:
        plan = self.world.tools(name, brief=False)[0].plan(name, {"steps": list(steps)})
        return await self.advance(*(replace(act, funds=self.purses[name]) for act in plan.acts))

    async def live(
        self, players: Mapping[str, Player], days: int, heartbeat: Duration = 4 * HOUR
    ) -> dict[str, float]:
        """The day on which each died, if it did."""
        random, deaths = Random(self.seed + self.now), {}
        cost = WAKE_COST + DAILY_UPKEEP * heartbeat // DAY
        for _ in range(days * DAY // heartbeat):
            for name in [name for name in players if name in self.world.players]:
                await self.advance(by=MINUTE)
                if self.purses[name] < cost:
                    deaths[name] = self.now / DAY
                    await self.advance(Leave(name))
                    continue
                self.purses[name] -= cost
                self.world.account(name, None, "near")
                if steps := players[name](self.world.observe(name), self.purses[name], random):
                    await self.act(name, *steps)
            self.now += heartbeat - self.now % heartbeat
        return deaths


async def main() -> None:
    players = dict.fromkeys(("Tamsin", "Orrin", "Wren"), baseline.steps)
    print("abundance  died in 30 days  first, median and last death  mean balance  CPU a wake")
    for abundance in (1.0, 0.5, 0.3, 0.25, 0.2, 0.15, 0.1):
        deaths, balances, began = [], [], time.process_time()
        for seed in range(1, 11):
            game = Game({"abundance": abundance}, seed)
            await game.join(*players)
            deaths += (await game.live(players, 30)).values()
            balances += game.purses.values()
        wakes = 6 * (sum(deaths) + 30 * (len(balances) - len(deaths)))
        each = (time.process_time() - began) / wakes * 1000
        days = [f(deaths) for f in (min, statistics.median, max)] if deaths else []
        print(
            f"{abundance:9}  {len(deaths):9} of {len(balances)}  "
            f"{', '.join(f'{day:.1f}' for day in days):>28}  "
            f"{statistics.mean(balances) / 1e6:12.2f}  {each:7.2f} ms"
        )


if __name__ == "__main__":
    anyio.run(main)
