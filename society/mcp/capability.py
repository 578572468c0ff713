from society.capability import Capability

MCP = Capability()
