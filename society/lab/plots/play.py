"""Figures of behaviour. All but the first rest on a model's labels, and say so."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from actors.time import iso
from society.lab.analyses import play
from society.lab.analyses.play import ACTIVITIES, SIGNATURES, Label
from society.lab.analyses.scope import AnalysisScope
from society.lab.plots.figure import Figure
from society.lab.plots.minds import busiest
from society.lab.plots.shapes import Strip, Strips
from society.lab.plots.talk import binned
from society.lab.plots.timelines import Happening, Lanes, Stacks, Timeline
from society.lab.statistics.phrases import count, listed, per

UNLABELLED = Figure(
    "Nothing is labelled yet. `society report --label` has a model do it, under a cap on its cost."
)
_CLEAR = 50


def acts(scope: AnalysisScope) -> Figure:
    if not (tools := play.acts(scope)):
        return Figure("No agent has used a tool, other than to sleep.")
    edges, total = scope.edges(), sum(map(sum, tools.values()))
    first = [f"{tool} ({sum(bins) / total:.0%})" for tool, bins in tools.items()][:3]
    says = f"{count(total, 'act')}, above all {listed(first)}."
    chart = Stacks(f"Acts {per(scope.bin)}", Timeline.of(scope), edges, tools, whole=True)
    return Figure(says, ("from", "until", "tool", "calls"), binned(edges, tools), [chart])


def credit(labels: Sequence[Label]) -> str:
    models = listed(sorted({label.model for label in labels}))
    return f"{count(len(labels), 'bout')}, model-labelled by {models}."


def commonest(labels: Sequence[Label]) -> str:
    first = Counter(label.activity for label in labels).most_common(3)
    return f"Above all: {listed([f'{name} ({n / len(labels):.0%})' for name, n in first])}."


def ethogram(scope: AnalysisScope) -> Figure:
    if not (labels := play.labels(scope)):
        return UNLABELLED
    lanes, remark = busiest(scope, (label.agent for label in labels))
    bouts = [Happening(e.agent, e.activity, e.start, min(e.end, scope.end)) for e in labels]
    chart = Lanes("Main activity (model-labelled)", Timeline.of(scope), lanes, [*ACTIVITIES], bouts)
    return Figure(
        f"{credit(labels)} {commonest(labels)}{remark}",
        ("agent", "from", "until", "activity", "labelled_by_model"),
        [(e.agent, iso(e.start), iso(e.end), e.activity, e.model) for e in labels],
        [chart],
    )


def signatures(scope: AnalysisScope) -> Figure:
    if not (labels := play.labels(scope)):
        return UNLABELLED
    by_agent: dict[str, list[Label]] = {}
    for label in labels:
        by_agent.setdefault(label.agent, []).append(label)
    strips, clear = [], []
    for key, name in SIGNATURES.items():
        means = [fmean(getattr(label, key) for label in own) for own in by_agent.values()]
        strips.append(Strip(name, means, fmean(means)))
        clear.append(f"{name.lower()} in {sum(getattr(e, key) >= _CLEAR for e in labels):,}")
    chart = Strips("Each agent's mean (model-labelled)", "Score", strips, (0, 100))
    return Figure(
        f"{credit(labels)} Scored {_CLEAR} or more: {listed(clear)}.",
        ("agent", "from", "until", *SIGNATURES, "labelled_by_model"),
        [
            (e.agent, iso(e.start), iso(e.end), *(getattr(e, key) for key in SIGNATURES), e.model)
            for e in labels
        ],
        [chart],
    )
