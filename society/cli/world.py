"""Commands for the island: world serve and goal."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from habitat.errors import BadInput, suggest
from habitat.settings.values import typed
from society.cli.common import AsJson, Home, printable

if TYPE_CHECKING:
    import socket

    from world.protocol import WorldKind
    from world.stage import Log

_ISLAND = "island"


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="The island on its own.", no_args_is_help=True, rich_markup_mode=None)
    group.command()(serve)
    app.add_typer(group, name="world")
    app.command()(goal)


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
    from world import recording

    kind = load_kind(_ISLAND, WorldConfig(scene=None if scene is None else str(scene)), Path())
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


def goal(
    home: Home,
    agent: Annotated[str, typer.Argument(metavar="AGENT")],
    name: Annotated[
        str,
        typer.Argument(
            metavar="GOAL", help="many-5-towers, objects-on-spire, tallest-tower or throw-on-spire."
        ),
    ],
    duration: Annotated[
        str, typer.Option("--for", metavar="DURATION", help="On the society's own clock.")
    ] = "1h",
    keep: Annotated[
        Path | None, typer.Option(metavar="NEW", help="Keep the copy in this folder.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Give a copy of an agent an hour on a fresh island, with a goal, and print its score."""
    import sys
    import tempfile

    import anyio

    from actors.time import SECOND, spell
    from habitat.home import homes
    from habitat.money.ledger import dollars
    from habitat.settings import values
    from habitat.settings.load import fold
    from habitat.text import to_json
    from society.features.embodiment.referee import judge
    from society.homes.fork import fork
    from world.island.goals import GOALS

    if (chosen := GOALS.get(fold(name).replace("_", "-"))) is None:
        raise BadInput(f"There is no goal {name!r}. {suggest(name, GOALS)}")
    if (length := typed("--for", duration, values.duration)) < SECOND:
        raise BadInput("--for must be a second or more.")
    config = homes.load_config(home)
    if len(config.groups.get(fold(agent), ())) != 1:
        raise BadInput(f"There is no agent {agent!r}. {suggest(agent, config.agents)}")
    if config.file.society.world != _ISLAND:
        raise BadInput(f'The goals are the island\'s. Under [society], set world = "{_ISLAND}".')
    if config.file.society.clock == "real":
        print(
            f"This home is on the real clock, so the trial takes {spell(length)}.", file=sys.stderr
        )
    with tempfile.TemporaryDirectory(prefix="society-goal-") as scratch:
        copy = keep or Path(scratch, "copy")
        fork(home, copy, sponsored=True)
        verdict = anyio.run(judge, home, copy, agent, chosen, length)
    if as_json:
        print(to_json({"goal": chosen.name, "unit": chosen.unit, **vars(verdict)}))
        return
    print(f"{verdict.agent} scored {verdict.score:g} on {chosen.name} ({chosen.unit}).")
    spent = dollars(verdict.real_micro_usd)
    print(f"It made {verdict.calls:,} model calls, for {spent} of real money.")
    if verdict.hindrance:
        print(printable(f"It could not use all of its time. {verdict.hindrance}"))
