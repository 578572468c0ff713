"""Who was alive, what each had, and where the money went."""

from typing import NamedTuple

from pydantic import TypeAdapter

from actors.time import Instant
from habitat.records.life import Life
from society.lab.analyses.scope import AnalysisScope

_MOST_READINGS = 20_000
_BALANCE = "SELECT balance FROM main.ledger WHERE account = ? AND id <= ? ORDER BY id DESC LIMIT 1"
_LIVES = (
    "SELECT time, value FROM state JOIN moments USING (txn)"
    " WHERE owner = ? AND key = 'life' AND txn <= ? ORDER BY txn"
)


class Spell(NamedTuple):
    """From a birth or a revival."""

    agent: str
    began: Instant
    ended: Instant | None
    how: str
    """It "died", "left" or was "retired"; or it is "alive"."""


class Balances(NamedTuple):
    times: list[Instant]
    micro_usd: dict[str, list[int | None]]
    """None before an agent had any."""


class Spend(NamedTuple):
    process: str
    is_real: bool
    micro_usd: list[int]
    """In each bin."""


def spells(scope: AnalysisScope) -> list[Spell]:
    found, decode = [], TypeAdapter(Life).validate_json
    for agent in scope.agents:
        began = None
        for time, value in scope.db.execute(_LIVES, agent, scope.txn):
            how = _standing(decode(value))
            if how == "alive":
                began = time if began is None else began
            elif began is not None:
                found.append(Spell(agent, began, time, how))
                began = None
        if began is not None:
            found.append(Spell(agent, began, None, "alive"))
    return found


def _standing(life: Life) -> str:
    if life.died is not None:
        return "left" if life.moved else "died"
    return "retired" if life.retired else "alive"


def balances(scope: AnalysisScope, steps: int = 240) -> Balances:
    """At even steps from the start to the end, which are fewer if there are many agents."""
    steps = max(min(steps, _MOST_READINGS // max(len(scope.agents), 1)), 4)
    span = scope.end - scope.start
    times = sorted({scope.start + span * step // steps for step in range(steps + 1)})
    rows = [scope.last_id("ledger", time + 1) for time in times]
    return Balances(
        times, {name: [scope.db.value(_BALANCE, name, at) for at in rows] for name in scope.agents}
    )


def spend(scope: AnalysisScope) -> list[Spend]:
    """On model calls, the largest first."""
    totals = scope.tally("calls", "process, paid", "sum(micro_usd)", f"ended <= {scope.txn:d}")
    found = (Spend(process, bool(paid), bins) for (process, paid), bins in totals.items())
    return sorted(found, key=lambda each: (-sum(each.micro_usd), each.process))
