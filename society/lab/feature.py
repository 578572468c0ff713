"""The files that reports and labelling leave in a home."""

from habitat.feature import Feature
from habitat.files.layout import Forked, HomePath

REPORT = "report.html"
LABELS = "labels.jsonl"

FEATURE = Feature(
    name="lab", paths=(HomePath(REPORT, Forked.NEVER), HomePath(LABELS, Forked.ALWAYS))
)
