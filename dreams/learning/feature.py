from dreams.learning import actors, adoption, feelings
from dreams.learning.baseline import BASELINE
from dreams.learning.settings import LEARNING
from habitat.feature import Feature

FEATURE = Feature(
    name="learning",
    requires=("approvals", "trust"),
    settings=(LEARNING,),
    serves=lambda agent: agent.settings[LEARNING].enabled,
    sections=(adoption.SECTION, *feelings.SECTIONS),
    tools=adoption.tools,
    guard=adoption.guard,
    support=(
        actors.Experience,
        actors.Policy,
        actors.Insight,
        actors.Metacognitive,
        actors.Affordances,
        actors.Homeostat,
    ),
    baseline=BASELINE,
)
