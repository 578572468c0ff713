"""The experiment over time, as one SVG file that needs nothing else."""

import math
from collections.abc import Iterator, Sequence
from html import escape
from statistics import fmean
from typing import NamedTuple

from society.judgement.foresee import scores
from society.judgement.foresee.experiment import Trial

_WIDTH, _LEFT, _RIGHT, _TOP = 860, 60, 24, 74
_PANEL, _GAP = 128, 52
_BLUE = 'stroke="#0072b2" stroke-width="1.8"'
_GREEN = 'stroke="#009e73" stroke-width="1.8" stroke-dasharray="6 3"'
_ARMS = {
    "learning": _BLUE,
    "no_learning": 'stroke="#d55e00" stroke-width="1.5" stroke-dasharray="6 3"',
    "majority": 'stroke="#c8c8c8" stroke-width="5"',  # Wide, as the controls often coincide.
    "last_verdict": 'stroke="#8a8a8a" stroke-width="1" stroke-dasharray="2 3"',
}


class _Series(NamedTuple):
    name: str
    values: Sequence[float]
    stroke: str


def svg(title: str, claim: str, trials: Sequence[Trial]) -> str:
    scored = scores.answered(trials)
    window = min(max(len(scored) // 10, 10), 200)
    arms = scores.arms(scored)

    def each_arm(figure: str) -> list[_Series]:
        return [
            _Series(
                arm.replace("_", " "),
                _rolling([getattr(g, figure) for g in arms[arm]], window),
                look,
            )
            for arm, look in _ARMS.items()
        ]

    tokens = _rolling([trial.tokens for trial in scored], window)
    kept = _Series("kept", [trial.rules for trial in scored], _BLUE)
    proven = _Series("proven", [trial.proven for trial in scored], _GREEN)
    panels = {
        f"Accuracy, over the last {window} cases": each_arm("is_right"),
        f"Brier score, over the last {window} cases (lower is better)": each_arm("brier"),
        f"Tokens a case, over the last {window} cases": [_Series("learning", tokens, _BLUE)],
        "Rules": [kept, proven],
    }
    height = _TOP + len(panels) * (_PANEL + _GAP) + 10
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" role="img"'
        f' viewBox="0 0 {_WIDTH} {height}" font-family="DejaVu Sans, Verdana, sans-serif"'
        ' font-size="12" fill="#222">',
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        _text(_LEFT, 26, title, 'font-size="15" font-weight="bold"'),
        _text(_LEFT, 46, claim),
    ]
    for number, (heading, series) in enumerate(panels.items()):
        parts += _panel(_TOP + 18 + number * (_PANEL + _GAP), heading, series)
    parts.append(_text((_LEFT + _WIDTH - _RIGHT) / 2, height - 10, "Case", 'text-anchor="middle"'))
    return "\n".join([*parts, "</svg>\n"])


def _panel(top: int, heading: str, series: Sequence[_Series]) -> Iterator[str]:
    count, right = len(series[0].values), _WIDTH - _RIGHT
    highest = max((value for each in series for value in each.values), default=0) or 1
    step = _round_step(highest / 4)
    if isinstance(highest, int):
        step = max(step, 1)
    steps = math.ceil(highest / step - 1e-9)

    def x_of(case: int) -> float:
        return _LEFT + (right - _LEFT) * case / max(count, 1)

    def y_of(value: float) -> float:
        return top + _PANEL * (1 - value / (steps * step))

    yield _text(_LEFT, top - 10, heading, 'font-weight="bold"')
    for level in (n * step for n in range(steps + 1)):
        yield f'<path d="M{_LEFT} {y_of(level):.1f}H{right}" stroke="#e2e2e2"/>'
        yield _text(_LEFT - 8, y_of(level) + 4, f"{level:,g}", 'text-anchor="end"')
    for case in range(0, count + 1, max(int(_round_step(max(count, 1) / 8)), 1)):
        yield _text(x_of(case), top + _PANEL + 16, f"{case:,}", 'text-anchor="middle"')
    legend: float = right
    for each in reversed(series):
        stroke = f'fill="none" {each.stroke} stroke-linejoin="round"'
        points = (f"{x_of(n):.1f},{y_of(value):.1f}" for n, value in enumerate(each.values, 1))
        yield f'<polyline points="{" ".join(points)}" {stroke}/>'
        legend -= 7 * len(each.name) + 40
        yield f'<path d="M{legend + 12} {top - 14}h22" {stroke}/>'
        yield _text(legend + 39, top - 10, each.name)


def _rolling(values: Sequence[float], window: int) -> list[float]:
    return [fmean(values[max(end - window, 0) : end]) for end in range(1, len(values) + 1)]


def _round_step(least: float) -> float:
    unit = 10.0 ** math.floor(math.log10(least))
    return next(unit * size for size in (1, 2, 5, 10) if unit * size >= least)


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>'
