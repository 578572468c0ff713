"""A plot as a value: its rows, what they say, and how they are drawn."""

import io
from collections.abc import Callable, Sequence
from typing import NamedTuple

from habitat.store import export_tables
from society.lab.analyses.scope import AnalysisScope
from society.lab.plots import canvas
from society.lab.plots.canvas import Panel


class Figure(NamedTuple):
    says: str
    """What it shows; or, if there is nothing to draw, why not."""
    fields: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    chart: Sequence[Panel] | None = None

    def svg(self, name: str) -> str | None:
        return canvas.svg(name, self.says, self.chart) if self.chart else None

    def csv(self) -> str:
        out = io.StringIO()
        export_tables.write_rows(self.fields, self.rows, out)
        return out.getvalue()


class Plot(NamedTuple):
    name: str
    title: str
    section: str
    method: str
    of: Callable[[AnalysisScope], Figure]
    is_model_labelled: bool = False
