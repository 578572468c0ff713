"""`society replay`."""

from dataclasses import asdict
from typing import Annotated

import typer

from actors.time import iso
from habitat.command import AsJson, Command, Home, Topic
from habitat.errors import Failure
from habitat.text import to_json
from society.homes.experiment_folder import refuse_an_experiment


def replay(
    home: Home,
    since: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="TIME", help="Start at a time, or a duration after the start."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run a history again from its records, with no model call, and name the first difference."""
    from society.homes import fork as forking
    from society.lab.replay import replaying
    from society.lab.replay.audit import VERIFIED
    from society.lab.statistics.phrases import count, listed

    refuse_an_experiment(home)
    verdict = replaying.replay(home, since=None if since is None else forking.moment(home, since))
    first, last = iso(verdict.since or 0), iso(verdict.until or 0)
    counts = {"wake": verdict.wakes, "call": verdict.calls, "input": verdict.inputs}
    size = listed([count(how_many, noun) for noun, how_many in counts.items()])
    if as_json:
        print(to_json(asdict(verdict) | {"since": first, "until": last}))
    elif verdict.difference is None and verdict.was_rerun:
        print(f"The replay matches the record: {size}, from {first} to {last}.")
        for note in verdict.notes:
            print(note)
    elif verdict.difference is None:
        print("This history is on the real clock, whose timing cannot be repeated, so it was not")
        print(f"run again. In its {size}, {VERIFIED}.")
    if verdict.difference is not None:
        raise Failure("\n".join([f"The first difference: {verdict.difference}", *verdict.notes]))


COMMANDS = [Command(replay, Topic.STUDY)]
