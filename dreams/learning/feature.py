from dreams.learning import actors, adoption, feelings
from habitat.feature import Capability

LEARNING = Capability(
    concerns=lambda agent: agent.settings.learning.enabled,
    sections=(adoption.SECTION, *feelings.SECTIONS),
    tools=adoption.tools,
    steady_tools=True,
    guard=adoption.guard,
    support=(
        actors.Experience,
        actors.Policy,
        actors.Insight,
        actors.Metacognitive,
        actors.Affordances,
        actors.Homeostat,
    ),
)
