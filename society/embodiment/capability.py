from society.capability import Capability

EMBODIMENT = Capability()
