"""Gates before outward acts, and the forward model that learns to foresee them."""

from dreams.judgement import gate, judges, sections
from dreams.judgement.foresight import Foresight
from habitat.feature import Capability

JUDGEMENT = Capability(
    concerns=lambda agent: agent.settings.gates.is_on,
    sections=sections.SECTIONS,
    guard=gate.guard,
    support=(Foresight,),
    validate=judges.validate,
)
