"""`society import`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from habitat.command import AsJson, Command, Home, Topic
from habitat.settings.values import typed
from habitat.terminal import printable
from society.features.importing.choices import DateOrder, Format

_COLUMN_HELP = "A transcript's own name for id, time, speaker, text or conversation. Repeatable."


def import_(
    home: Home,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="Who takes it in.")],
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A file, a folder or a ZIP.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and change nothing.")] = False,
    format: Annotated[
        Format | None, typer.Option(case_sensitive=False, help="Default: told from what is there.")
    ] = None,
    dates: Annotated[
        DateOrder | None, typer.Option(case_sensitive=False, help="How to read 03/04/2026.")
    ] = None,
    timezone: Annotated[
        str | None,
        typer.Option(metavar="ZONE", help="For times that name none. Default: the society's."),
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=NAME", help=_COLUMN_HELP)
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Files or folders to leave out. Repeatable."),
    ] = None,
    as_self: Annotated[
        bool, typer.Option("--as-self", help="Seed SOUL and IDENTITY with one speaker's own words.")
    ] = False,
    speaker: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For --as-self. Default: the person who speaks most."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Take a transcript, notes or another system's workspace into an agent.

    It reads JSON Lines, CSV, Markdown and skills, exports from ChatGPT, Claude and Telegram, and
    the folders of Hermes Agent, OpenClaw, Eko and generative_agents. It calls no model, runs
    nothing that it reads, and adds nothing twice.
    """
    from habitat.errors import BadInput
    from habitat.home import homes, standing
    from habitat.text import to_json
    from society.features.importing import columns, command
    from society.features.importing.as_self.source import open_as_self
    from society.features.importing.formats import open_source
    from society.features.importing.items import Options

    if speaker is not None and not as_self:
        raise BadInput("--speaker says whose words seed the self. Add --as-self.")
    with homes.snapshot(home) as db:
        config = command.config_for(db, home)
        name = standing.find_name(db, config, agent)
    if name not in config.agents:
        raise BadInput(f"{name} is no longer in society.toml. Put it back to import into it.")
    zone = typed("--timezone", timezone, command.zone_of) if timezone else config.file.society.zone
    options = Options(name, zone, dates, columns.parse_choices(column or ()), tuple(exclude or ()))
    read = partial(open_as_self, speaker) if as_self else open_source
    report = command.run(home, config, path, options, format, dry_run=dry_run, read=read)
    if as_json:
        print(to_json(report.as_json(name, dry_run=dry_run)))
    else:
        print(printable("\n".join(report.lines(name, dry_run=dry_run))))


COMMANDS = [Command(import_, Topic.MEMORY)]
