"""`society journal`."""

from contextlib import suppress
from typing import Annotated

import typer

from habitat.command import AsJson, Command, Home, Topic
from habitat.terminal import printable, warn
from habitat.text import to_json


def journal(
    home: Home,
    agent: Annotated[str | None, typer.Argument(metavar="[AGENT]", help="Default: all.")] = None,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Wait for more.")] = False,
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, help="0 for all.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Read the latest journal entries."""
    from actors.real_clock import RealClock
    from actors.time import MILLISECOND, iso
    from habitat.home import homes, recording, standing
    from habitat.records import journal as journals
    from habitat.settings.schema import EVERYBODY

    with homes.snapshot(home) as db:
        is_one = agent is not None and agent.lower() not in EVERYBODY
        name = (
            standing.find_name(db, homes.config_of(db, home), agent) if agent and is_one else None
        )
        entries = journals.tail(db, name, limit or -1)
        position = journals.last_position(db)
        recorded = recording.notice(db, home)
    if recorded and as_json:
        warn(recorded)
    elif recorded:
        print(f"{recorded}\n")
    with suppress(KeyboardInterrupt):
        while True:
            for entry in entries:
                text = printable(entry.text).replace("\n", "\n  ")
                heading = f"{entry.id}  {iso(entry.time)}  {entry.trigger}"
                print(to_json(entry.as_json()) if as_json else f"{heading}\n  {text}\n", flush=True)
            if not follow:
                return
            RealClock().block(250 * MILLISECOND)
            with homes.snapshot(home) as db:
                entries = [e for e in journals.everyones(db, position) if name in (None, e.agent)]
                position = journals.last_position(db)


COMMANDS = [Command(journal, Topic.LOOK)]
