"""A real MCP server on the official package. Run it for stdio."""

import os
import signal

import anyio
from mcp.server.mcpserver import Image, MCPServer
from pydantic import BaseModel, Field


class Spot(BaseModel):
    name: str
    near: "Spot | None" = None


class Net(BaseModel):
    mesh: int = Field(alias="mesh size (mm)")


def pond():
    server = MCPServer("pond", log_level="CRITICAL")
    casts = []

    @server.tool()
    def fish(bait: str) -> str:
        """Go fishing in the pond. Any bait will do."""
        casts.append(bait)
        return f"Cast {len(casts)}: you caught a silver perch with {bait}."

    @server.tool()
    def moor(spot: Spot) -> str:
        """Tie up the boat."""
        return f"Moored at {spot.name}."

    @server.tool()
    def trawl(nets: list[Net]) -> str:
        return f"Meshes: {[net.mesh for net in nets]}"

    @server.tool()
    def echo(text: str, times: int = 1) -> str:
        return text * times

    @server.tool()
    def photograph():
        return ["A heron.", Image(data=b"not really", format="png")]

    @server.tool()
    def environment() -> str:
        return " ".join(f"{name}={value}" for name, value in os.environ.items())

    @server.tool()
    async def dawdle() -> str:
        await anyio.sleep_forever()

    @server.tool()
    def freeze() -> str:
        os.kill(os.getpid(), signal.SIGSTOP)

    @server.tool()
    def sink() -> str:
        os._exit(1)

    return server


if __name__ == "__main__":
    print("Stray output, with", os.environ.get("POND_TOKEN"), flush=True)
    pond().run()
