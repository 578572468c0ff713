"""`society demo`, `init` and `run`."""

import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from habitat.command import Command, Home, Topic
from habitat.settings.values import typed

Model = Annotated[
    str | None,
    typer.Option(metavar="M", help="local, rules, anthropic:MODEL, openai:MODEL or google:MODEL."),
]
DEMO_LENGTH = "14h"


def demo(
    home: Annotated[Path, typer.Argument(metavar="[HOME]", help="Where to keep it.")] = Path(
        "demo"
    ),
    model: Model = None,
    recorded: Annotated[
        bool,
        typer.Option("--recorded", help="Unpack a recorded life instead, with no model."),
    ] = False,
) -> None:
    """Make a small society, and run it through a night on the embedded model."""
    from habitat.settings.load import FILE_NAME
    from society.runtime import presets

    if recorded:
        _show_the_recording(home, model)
        return
    if presets.is_unchanged(home, "demo", model):
        print(f"Going on with the society in {home}.")
    else:
        if home == Path("demo"):
            home = presets.free_name(home)
        presets.write(home, "demo", model=model)
        print(f"Made {home / FILE_NAME}. Three agents will live through a night.")
    _run(home, DEMO_LENGTH, None, as_story=True)
    print(f"\nRead on in {home / 'agents'} and {home / 'digests'}, or try:")
    _suggest([f"status {home}", f'say {home} Wren "What did you dream?"', f"run {home} --for 4h"])


def _show_the_recording(home: Path, model: str | None) -> None:
    from habitat.errors import BadInput, Failure
    from habitat.home import homes, recording
    from society.cli.taste import WIDTH, Taste
    from society.homes.recorded import unpacking
    from society.runtime import presets

    if model is not None:
        raise BadInput("A recording calls no model. Leave --model out, and then fork it with one.")
    if recording.mark_of(home) is None:
        if not (file := unpacking.shipped()).is_file():
            raise Failure(f"This copy of Society has no recording: {file} is missing.")
        home = presets.free_name(home) if home == Path("demo") else home
        unpacking.unpack(file, home)
        print(f"Unpacked into {home}.")
    with homes.snapshot(home) as db:
        taste = Taste(db, homes.config_of(db, home))
        if notice := recording.notice(db, home):
            print(textwrap.fill(notice, WIDTH), end="\n\n")
        print(*taste.paragraphs(), sep="\n\n")
    print("\nRead on, or fork it to go on with a model of your own:")
    _suggest(taste.commands(home))


def _suggest(commands: Iterable[str]) -> None:
    program = sys.argv[0] if Path(sys.argv[0]).name == "society" else "society"
    for rest in commands:
        print(f"  {program} {rest}")


def init(
    home: Home,
    preset: Annotated[
        str, typer.Option(metavar="NAME", help="Which society to start from.")
    ] = "starter",
    model: Model = None,
    clock: Annotated[str | None, typer.Option(metavar="C", help="real or virtual.")] = None,
) -> None:
    """Write a commented society.toml."""
    from society.runtime import presets

    path = presets.write(home, preset, model=model, clock=clock)
    print(f"Wrote {path}. Read it, then:\n  society doctor {home}\n  society run {home}")


def run(
    home: Home,
    duration: Annotated[
        str | None, typer.Option("--for", metavar="DURATION", help="Such as 90s, 2h or 30d.")
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="TIME", help="In the society's zone, unless it names one.")
    ] = None,
) -> None:
    """Run a society, or resume it, for a time or until it is stopped."""
    _run(home, duration, until, as_story=False)


def _run(home: Path, duration: str | None, until: str | None, *, as_story: bool) -> None:
    import anyio

    from habitat import config_file
    from habitat.errors import BadInput
    from habitat.settings import values
    from society.cli import watchers
    from society.ops.service import systemd_reporter
    from society.runtime import daemon

    if duration is not None and until is not None:
        raise BadInput("Give --for or --until, not both.")
    limit = daemon.Limit()
    if duration is not None:
        limit = daemon.Limit(duration=typed("--for", duration, values.duration))
    elif until is not None:
        zone = config_file.load(home).file.society.zone
        limit = daemon.Limit(until=typed("--until", until, lambda t: values.instant(t, zone)))
    anyio.run(systemd_reporter.run, home, limit, watchers.choose(as_story=as_story))


COMMANDS = [Command(demo, Topic.RUN), Command(init, Topic.RUN), Command(run, Topic.RUN)]
