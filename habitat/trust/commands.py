"""`society trust`."""

from typing import Annotated

import typer

from habitat.command import AsJson, Command, Home, Topic
from habitat.settings.values import typed
from habitat.terminal import print_table, printable
from habitat.text import to_json


def trust(
    home: Home,
    agent: Annotated[str, typer.Argument(metavar="[AGENT]", help="Default: all.")] = "all",
    contact: Annotated[str, typer.Argument(metavar="[CONTACT]", help="Such as discord:42.")] = "",
    level: Annotated[
        str,
        typer.Argument(
            metavar="[LEVEL]", help="blocked, suspect, stranger, known, trusted, default."
        ),
    ] = "",
    why: Annotated[str, typer.Option(help="A note, which the agent is shown.")] = "",
    as_json: AsJson = False,
) -> None:
    """List how far agents trust their contacts, or set a level."""
    from habitat.agent import contacts
    from habitat.home import homes
    from habitat.life import verbs
    from habitat.records import talk
    from habitat.settings import trust as levels

    if level:
        chosen = None if level.lower() == "default" else typed("LEVEL", level, levels.level)
        wish = {"agents": [agent], "contact": contact, "level": chosen, "why": why}
        print(printable(homes.submit(home, "trust", wish)))
        return
    with homes.snapshot(home) as db:
        config, wanted = homes.config_of(db, home), contact and contacts.as_known(db, contact)
        rows = [
            {
                "agent": name,
                "contact": met.name,
                "name": talk.name_of(db, met.name) or "",
                **contacts.standing(db, config, name, met.name)._asdict(),
                "why": met.reason,
            }
            for name in verbs.named(config, [agent])
            for met in reversed(contacts.latest(db, name))
            if wanted in ("", met.name)
        ]
    if as_json:
        print(to_json(rows))
    elif rows:
        headings = ["Agent", "Contact", "Calls itself", "Level", "Set by", "Why"]
        print_table(headings, [list(row.values()) for row in rows], len(headings))
    else:
        print("No such contact has been met." if contact else "No contact has been met.")


COMMANDS = [Command(trust, Topic.OUTSIDE)]
