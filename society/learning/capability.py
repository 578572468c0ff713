from society.capability import Capability

LEARNING = Capability()
