from society.capability import Capability

GOVERNANCE = Capability()
