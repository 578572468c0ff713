from society.capability import Capability

MEMORY = Capability()
