"""Episodes, POLICY, insight, signs of repetition, untried options and drives."""

from dreams.learning import (
    adoption,
    affordance,
    experience,
    feelings,
    insight,
    metacognition,
    policy,
    review,
    tables,
)
from dreams.learning.baseline import BASELINE
from dreams.learning.settings import LEARNING
from habitat.feature import Feature

FEATURE = Feature(
    name="learning",
    requires=("approvals", "trust"),
    settings=(LEARNING,),
    tables=tables.TABLES,
    cursors=tables.CURSORS,
    serves=lambda agent: agent.settings[LEARNING].enabled,
    sections=(adoption.SECTION, *feelings.SECTIONS),
    tools=adoption.tools,
    guard=adoption.guard,
    jobs=(review.JOB, experience.JOB, policy.JOB, insight.JOB, metacognition.JOB, affordance.JOB),
    baseline=BASELINE,
)
