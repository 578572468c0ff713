"""The experiment's figures, and what may be claimed from them. Rejection is the positive class."""

from collections.abc import Iterator, Sequence
from math import comb
from statistics import fmean
from typing import Any, NamedTuple

from actors.time import iso
from dreams.judgement.predict import is_compiled
from dreams.judgement.records import Opinion
from society.lab.foresee.experiment import Trial

FEWEST_FOR_A_CLAIM = 30
SIGNIFICANCE = 0.05
CONTROLS = ("no_learning", "majority", "last_verdict")


class Guess(NamedTuple):
    rejected: bool
    said_reject: bool
    chance: float
    """That was given to a rejection."""

    @property
    def is_right(self) -> bool:
        return self.rejected == self.said_reject

    @property
    def brier(self) -> float:
        return (self.chance - self.rejected) ** 2


def answered(trials: Sequence[Trial]) -> list[Trial]:
    """Only these are scored, so that a model's failure is never taken for a wrong guess."""
    return [trial for trial in trials if trial.prediction and trial.control]


def arms(trials: Sequence[Trial]) -> dict[str, list[Guess]]:
    """The majority is taken over all the cases, so that control has the benefit of hindsight."""
    rate = _mean([not trial.case.passes for trial in trials]) or 0.0
    return {
        "learning": [_guess(t, t.prediction) for t in trials if t.prediction],
        "no_learning": [_guess(t, t.control) for t in trials if t.control],
        "majority": [Guess(not t.case.passes, rate > 0.5, rate) for t in trials],
        "last_verdict": list(_last_verdicts(trials)),
    }


def _last_verdicts(trials: Sequence[Trial]) -> Iterator[Guess]:
    """Where verdicts come in runs, as in a file sorted by them, the order gives each away."""
    last, repeats = False, 0
    for count, trial in enumerate(trials):
        rejected, again = not trial.case.passes, (repeats + 1) / (count + 2)
        yield Guess(rejected, last, again if last else 1 - again)
        last, repeats = rejected, repeats + (rejected == last)


def summary(trials: Sequence[Trial]) -> dict[str, Any]:
    scored = answered(trials)
    guesses = arms(scored)
    figures = {arm: _figures(made) for arm, made in guesses.items()}
    for control in CONTROLS:
        figures[control]["p_value"] = sign_test(guesses["learning"], guesses[control])
    gain = all(figures[arm]["p_value"] < SIGNIFICANCE for arm in CONTROLS)
    with_no_call = [bool(t.prediction and is_compiled(t.prediction)) for t in scored]
    return {
        "cases": len(trials),
        "scored": len(scored),
        "rejected": sum(not trial.case.passes for trial in scored),
        "claim": None if len(scored) < FEWEST_FOR_A_CLAIM else "gain" if gain else "no gain",
        **figures,
        "tokens_per_case_by_half": by_half([trial.tokens for trial in scored]),
        "rules_by_half": by_half([trial.rules for trial in scored]),
        "answered_with_no_call_by_half": by_half(with_no_call),
    }


def row_of(trial: Trial) -> dict[str, Any]:
    case, prediction = trial.case, trial.prediction
    return {
        "id": case.id,
        "time": None if case.time is None else iso(case.time),
        "verdict": _word(case.passes),
        "prediction": prediction and _word(prediction.passes),
        "confidence": prediction and prediction.figure,
        "no_call": bool(prediction and is_compiled(prediction)),
        "no_learning": trial.control and _word(trial.control.passes),
        "tokens": trial.tokens,
        "rules": trial.rules,
        "proven_rules": trial.proven,
    }


def by_half(values: Sequence[float]) -> list[float | None]:
    middle = len(values) // 2
    return [_mean(values[:middle]), _mean(values[middle:])]


def sign_test(ours: Sequence[Guess], theirs: Sequence[Guess]) -> float:
    """McNemar's exact test, one-sided: the chance of so many wins if neither were better."""
    wins = [a.is_right for a, b in zip(ours, theirs, strict=True) if a.is_right != b.is_right]
    as_many = sum(comb(len(wins), count) for count in range(sum(wins), len(wins) + 1))
    return as_many / (1 << len(wins))


def _figures(guesses: Sequence[Guess]) -> dict[str, Any]:
    caught = sum(guess.rejected and guess.said_reject for guess in guesses)
    either = sum(guess.rejected + guess.said_reject for guess in guesses)
    right = [guess.is_right for guess in guesses]
    return {
        "accuracy": _mean(right),
        "accuracy_by_half": by_half(right),
        "f1": 2 * caught / either if either else None,
        "brier_by_half": by_half([guess.brier for guess in guesses]),
    }


def _guess(trial: Trial, said: Opinion) -> Guess:
    assert said.figure is not None
    sure = said.figure / 100
    return Guess(not trial.case.passes, not said.passes, 1 - sure if said.passes else sure)


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _word(passes: bool) -> str:
    return "pass" if passes else "reject"
