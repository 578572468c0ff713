"""`society world serve`."""

import contextlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from habitat.command import Group, Topic
from habitat.errors import BadInput

if TYPE_CHECKING:
    import socket

    from world.protocol import WorldKind
    from world.stage import Log

_ISLAND = "island"


def serve(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65_535, help="0 takes a free one.")
    ] = 8080,
    scene: Annotated[
        Path | None, typer.Option(metavar="FILE", help="In place of the paper's island.")
    ] = None,
    players: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Admit fewer than the scene does.")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Record into a new SQLite file.")
    ] = None,
) -> None:
    """Serve the island on loopback, to any HTTP client."""

    import anyio

    from habitat import sockets
    from society.features.embodiment.settings import WorldConfig
    from society.features.embodiment.worlds import explained, load_kind
    from world import recording, registry

    make = partial(registry.load, _ISLAND)
    kind = load_kind(make, WorldConfig(scene=None if scene is None else str(scene)), Path())
    if players is not None and players > kind.capacity:
        raise BadInput(f"--players {players} is more than the scene's {kind.capacity}.")
    listener = sockets.listen("127.0.0.1", port, "Choose another with --port.")
    with listener, explained(), contextlib.ExitStack() as stack:
        file = stack.enter_context(contextlib.closing(recording.create(record))) if record else None
        anyio.run(_serve, kind, recording.LoneLog(file), listener, players or kind.capacity)


async def _serve(kind: "WorldKind", log: "Log", listener: "socket.socket", players: int) -> None:
    import signal

    import anyio

    from actors.real_clock import RealClock
    from world.server import serve_alone

    clock = RealClock()
    with anyio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:

        async def stop_on_a_signal() -> None:
            await anext(signals)
            clock.stop()

        print(f"The island is at http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
        print("Join with POST /join?name=NAME, then read GET /api.md. Ctrl-C stops.", flush=True)
        async with contextlib.aclosing(kind), anyio.create_task_group() as tasks:
            tasks.start_soon(stop_on_a_signal)
            await serve_alone(kind, clock, log, listener, players)
            tasks.cancel_scope.cancel()


COMMANDS = [Group("world", "The island on its own.", Topic.STUDY, {"serve": serve})]
