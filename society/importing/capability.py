from society.capability import Capability

IMPORTING = Capability()
