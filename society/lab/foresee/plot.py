"""The experiment over time, as one SVG file that needs nothing else."""

from collections.abc import Sequence
from statistics import fmean

from society.lab.foresee import scores
from society.lab.foresee.experiment import Trial
from society.lab.plots import canvas
from society.lab.plots.canvas import colour
from society.lab.plots.timelines import Lines, Series, Timeline

_HEIGHT = 100


def svg(title: str, claim: str, trials: Sequence[Trial]) -> str:
    scored = scores.answered(trials)
    window = min(max(len(scored) // 10, 10), 200)
    cases, timeline = range(1, len(scored) + 1), Timeline(0, len(scored), caption="Case")

    def panel(heading: str, lines: dict[str, Sequence[float]], *, whole: bool = False) -> Lines:
        series = [Series(name, cases, lines[name], colour(n)) for n, name in enumerate(lines)]
        return Lines(heading, timeline, series, whole=whole, height=_HEIGHT)

    def each_arm(figure: str) -> dict[str, Sequence[float]]:
        return {
            arm.replace("_", " "): _rolling([getattr(guess, figure) for guess in guesses], window)
            for arm, guesses in scores.arms(scored).items()
        }

    lately = f"over the last {window} cases"
    rules = [trial.rules for trial in scored], [trial.proven for trial in scored]
    panels = [
        panel(f"Accuracy, {lately}", each_arm("is_right")),
        panel(f"Brier score, {lately} (lower is better)", each_arm("brier")),
        panel(f"Tokens a case, {lately}", {"": _rolling([t.tokens for t in scored], window)}),
        panel("Rules", {"kept": rules[0], "proven": rules[1]}, whole=True),
    ]
    return canvas.svg("foresee", title, panels, heading=(title, claim))


def _rolling(values: Sequence[float], window: int) -> list[float]:
    return [fmean(values[max(end - window, 0) : end]) for end in range(1, len(values) + 1)]
