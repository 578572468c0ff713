"""Gates before outward acts, and the forward model that learns to foresee them."""

from dreams.judgement import foresight, gate, judges, sections, tables
from dreams.judgement.baseline import BASELINE
from dreams.judgement.settings import GATES
from habitat.feature import Feature

FEATURE = Feature(
    name="judgement",
    requires=("approvals",),
    settings=(GATES,),
    tables=tables.TABLES,
    cursors=tables.CURSORS,
    serves=lambda agent: agent.settings[GATES].is_on,
    sections=sections.SECTIONS,
    guard=gate.guard,
    jobs=(foresight.JOB,),
    validate=judges.validate,
    baseline=BASELINE,
)
