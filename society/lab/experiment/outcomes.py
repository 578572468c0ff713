"""What runs can be compared by: one number for each, or None if there is nothing to count."""

from collections.abc import Callable, Collection, Mapping
from statistics import fmean
from typing import TYPE_CHECKING

from actors.time import DAY, WEEK
from habitat.home import homes
from society.lab.experiment.results import Run

if TYPE_CHECKING:
    from society.lab.analyses.scope import AnalysisScope


SURVIVAL, SCORE = "survival", "score"
LABELS = {
    SURVIVAL: SURVIVAL,
    SCORE: SCORE,
    "balance": "final balance ($ an agent)",
    "wakes": "wakes a day alive",
    "spontaneous": "share of messages that are spontaneous",
    "individuation": "individuation (silhouette of journals)",
    "self-changes": "changes of the self a week alive",
}


def lifetimes(run: Run) -> list[tuple[float, bool]]:
    """The days that each agent lived within this run, and whether it died.

    One that was already dead in the run's parent is left out.
    """
    began = run.outcome.began or 0
    return [
        ((fate.born + fate.lived - max(fate.born, began)) / DAY, fate.died is not None)
        for fate in run.outcome.agents
        if fate.died is None or fate.died > began or fate.born >= began
    ]


def measures(run: Run, wanted: Collection[str]) -> Mapping[str, float | None]:
    """Of a run that is done. A trial has only its score."""
    if run.goal is not None:
        return {f"{SCORE} ({run.unit})": run.outcome.score}
    found: dict[str, float | None] = dict.fromkeys(n for n in wanted if n not in (SURVIVAL, SCORE))
    if "balance" in found:
        found["balance"] = fmean(fate.balance_micro_usd for fate in run.outcome.agents) / 1e6
    if (from_home := found.keys() - {"balance"}) and run.home is not None:
        from society.lab.analyses.scope import AnalysisScope

        with homes.snapshot(run.home) as db:
            scope = AnalysisScope.of(db, homes.config_of(db, run.home), since=run.outcome.began)
            days = sum(days for days, _ in lifetimes(run))
            found |= {name: _readers()[name](scope, days) for name in from_home}
    return {LABELS[name]: value for name, value in found.items()}


def _readers() -> Mapping[str, Callable[["AnalysisScope", float], float | None]]:
    """Each is given a home, and the days that its agents lived in all."""
    from society.lab.analyses import selves, talk, voices

    def wakes(scope: "AnalysisScope", days: float) -> float | None:
        count = "SELECT count(*) FROM wakes WHERE time >= ? AND outcome = 'ok'"
        return scope.db.value(count, scope.start) / days if days else None

    def self_changes(scope: "AnalysisScope", days: float) -> float | None:
        return len(selves.changes(scope)) / days * (WEEK / DAY) if days else None

    return {
        "wakes": wakes,
        "spontaneous": lambda scope, _: talk.spontaneous_share(scope),
        "individuation": lambda scope, _: voices.mean_silhouette(scope),
        "self-changes": self_changes,
    }
