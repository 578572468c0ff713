from society.capability import Capability
from society.learning import actors, adoption, feelings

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
