"""Episodes, POLICY, insight, signs of repetition, untried options and drives."""

from dreams.learning import (
    adoption,
    affordance,
    drives,
    experience,
    feelings,
    insight,
    metacognition,
    policy,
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
    jobs=(experience.JOB, policy.JOB, insight.JOB, metacognition.JOB, affordance.JOB, drives.JOB),
    baseline=BASELINE,
)
