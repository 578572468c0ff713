from society.capability import Capability

SCRIPTS = Capability()
