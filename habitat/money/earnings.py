"""What each agent has earned, kept apart from what it was given."""

from collections import defaultdict
from typing import NamedTuple

from actors.time import Instant
from habitat.money import ledger
from habitat.store.db import Db

_BY_COLUMN = """
SELECT account, CASE
    WHEN kind != 'earning' THEN iif(kind = 'income', 'income', 'given')
    WHEN memo LIKE 'payment:%' THEN iif(micro_usd < 0, 'refunds', 'sales')
    WHEN memo LIKE 'bounty:%' THEN 'bounties' ELSE 'world' END, sum(micro_usd)
FROM ledger WHERE kind IN ('earning', 'income', 'seed', 'grant') AND account NOT LIKE '@%'
GROUP BY 1, 2
"""


class Takings(NamedTuple):
    """In micro-dollars."""

    sales: int = 0
    refunds: int = 0
    """Below zero."""
    bounties: int = 0
    world: int = 0
    income: int = 0
    given: int = 0
    """Its seed, and the operator's grants."""

    @property
    def earned(self) -> int:
        return self.sales + self.refunds + self.bounties + self.world

    def as_json(self) -> dict[str, int]:
        figures = {"earned": self.earned, **self._asdict()}
        return {f"{name}_micro_usd": micro_usd for name, micro_usd in figures.items()}


def earned(db: Db, agent: str) -> int:
    return db.value(f"SELECT sum(micro_usd) {ledger.DEALINGS} AND kind = 'earning'", agent) or 0


def dealings_since(db: Db, agent: str, since: Instant) -> tuple[int, int]:
    """What it has earned, and what it has paid in fees other than its upkeep."""
    if not ledger.has_dealt(db, agent):
        return 0, 0
    gained, paid = db.row(
        "SELECT sum(micro_usd * (kind = 'earning')), -sum(micro_usd * (kind = 'fee'))"
        f" {ledger.DEALINGS} AND time > ? AND memo NOT GLOB 'upkeep *'",
        agent,
        since,
    )
    return gained or 0, paid or 0


def by_agent(db: Db) -> defaultdict[str, Takings]:
    found: defaultdict[str, Takings] = defaultdict(Takings)
    for agent, column, micro_usd in db.execute(_BY_COLUMN):
        found[agent] = found[agent]._replace(**{column: micro_usd})
    return found
