"""Gates before outward acts, and the forward model that learns to foresee them."""

from society.capability import Capability
from society.judgement import gate, judges, sections
from society.judgement.foresight import Foresight

JUDGEMENT = Capability(
    concerns=lambda agent: agent.settings.gates.is_on,
    sections=sections.SECTIONS,
    guard=gate.guard,
    support=(Foresight,),
    validate=judges.validate,
)
