from society.capability import Capability

JUDGEMENT = Capability()
