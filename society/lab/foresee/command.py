"""One run of the experiment, and its report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dreams.judgement import judge_rules
from dreams.judgement.judge_rules import JudgeRule
from dreams.judgement.settings import GATES
from habitat.money.meter import Unavailable
from habitat.settings.load import Config
from habitat.settings.schema import AgentConfig
from society.lab.foresee import experiment, plot, scores
from society.lab.foresee.cases import Case
from society.lab.foresee.copies import copy_of
from society.lab.foresee.experiment import Trial

_NEW_JUDGE = "judge"


@dataclass(frozen=True)
class Report:
    agent: str
    model: str
    shuffled: bool
    trials: Sequence[Trial]
    rules: Sequence[JudgeRule]
    real_micro_usd: int
    stopped: str | None
    """Why it did not reach the last case."""

    @property
    def title(self) -> str:
        model = "rules (no language model)" if self.model == "rules" else self.model
        count = len(self.trials)
        shuffled = ", verdicts shuffled" * self.shuffled
        return f"A copy of {self.agent} on {model}: {count:,} case{'s' * (count != 1)}{shuffled}"

    @property
    def claim(self) -> str:
        level = f"p < {scores.SIGNIFICANCE}"
        return {
            None: f"No claim: fewer than {scores.FEWEST_FOR_A_CLAIM} cases were scored.",
            "gain": f"It learned: it was right more often than every control ({level}).",
            "no gain": f"No gain is shown: it did not beat every control at {level}.",
        }[scores.summary(self.trials)["claim"]]

    def as_json(self) -> dict[str, Any]:
        about = ("agent", "model", "shuffled", "stopped", "real_micro_usd")
        return {
            **{key: getattr(self, key) for key in about},
            **scores.summary(self.trials),
            "rules": [rule_as_json(rule) for rule in self.rules],
            "trials": [scores.row_of(trial) for trial in self.trials],
        }

    def as_svg(self) -> str:
        return plot.svg(self.title, self.claim, self.trials)


def rule_as_json(rule: JudgeRule) -> dict[str, Any]:
    return {
        "cues": rule.cues,
        "verdict": "pass" if rule.passes else "reject",
        "reason": rule.reason,
        "right": sum(rule.record),
        "tried": len(rule.record),
    }


async def run(
    home: Path,
    config: Config,
    settings: AgentConfig,
    cases: Sequence[Case],
    *,
    model: str | None = None,
    judge: str | None = None,
    shuffled: bool = False,
    on_trial: Callable[[], None] = lambda: None,
) -> Report:
    foresight = settings[GATES].foresight
    model = model or foresight.model or settings.model
    judge = judge or _NEW_JUDGE
    done, stopped = [], None
    async with copy_of(home, config, settings, model) as copy:
        try:
            async for trial in experiment.trials(copy, cases, judge, foresight.proof_needed):
                done.append(trial)
                on_trial()
        except Unavailable as obstacle:
            stopped = str(obstacle)
        rules = judge_rules.about(copy.store, settings.name, judge)
        spent = copy.budget.spent
    return Report(settings.name, model, shuffled, done, rules, spent, stopped)
