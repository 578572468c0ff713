"""Commands for life among strangers: trust, earnings and webhook."""

from typing import Annotated

import typer

from habitat.errors import BadInput, Failure, suggest
from habitat.settings.values import typed
from habitat.text import to_json
from society.cli.common import AsJson, Home, one_line, print_table, printable


def register(app: typer.Typer) -> None:
    for command in (trust, earnings, webhook):
        app.command()(command)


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


def earnings(home: Home, as_json: AsJson = False) -> None:
    """What each agent has earned, apart from its income and what it was given."""
    from habitat.home import homes, standing
    from habitat.money import ledger, takings
    from society.features.earning import bounties

    with homes.snapshot(home) as db:
        found, names = takings.by_agent(db), standing.names(db, homes.config_of(db, home))
        escrow = ledger.balance(db, bounties.ESCROW)
        unbooked = db.value(
            "SELECT count(*) FROM (SELECT 1 FROM payments GROUP BY sender, key, refund"
            " HAVING count(problem) = count(*))"
        )
    if as_json:
        agents = [{"name": name, **found[name].as_json()} for name in names]
        print(to_json({"agents": agents, "escrow_micro_usd": escrow, "unbooked": unbooked}))
        return
    rows = [[n, *map(ledger.dollars, (found[n].earned, *found[n]))] for n in names]
    print_table(["Agent", "Earned", *(field.title() for field in takings.Takings._fields)], rows)
    print("\nEarned is sales, refunds, bounties and the world. Only sales are money from outside.")
    if escrow:
        print(f"Open bounties hold {ledger.dollars(escrow)}.")
    if unbooked:
        print(f"Payments not booked: {unbooked}. To see why: society export {home} payments")


def webhook(
    home: Home,
    sender: Annotated[str, typer.Argument(metavar="SENDER", help="A [webhooks.senders.NAME].")],
    body: Annotated[
        str, typer.Argument(metavar="BODY", help="Text or JSON; - reads standard input.")
    ],
    delivery: Annotated[str, typer.Option("--id", help="The webhook-id. Default: a new one.")] = "",
) -> None:
    """Sign a body with a sender's secret, and post it to the running daemon. It counts as real."""
    import sys
    import uuid

    import httpx2

    from actors.real_clock import system_time
    from habitat.home import homes
    from society.features.web_input import signatures, webhooks
    from society.features.web_input.settings import WEBHOOKS
    from society.runtime.units import start_command

    with homes.snapshot(home) as db:
        config = homes.config_of(db, home)
    hooks = config.file[WEBHOOKS]
    if sender not in hooks.senders:
        raise BadInput(f"There is no [webhooks.senders.{sender}]. {suggest(sender, hooks.senders)}")
    if not homes.is_running(home):
        raise Failure(f"No daemon is running to take it. Start one: {start_command(home)}")
    if not hooks.port:
        raise BadInput("webhooks.port is 0, so only the daemon's log knows it. Set a fixed one.")
    table = hooks.senders[sender]
    key = webhooks.key_for(sender, table, homes.find_secrets(config))
    data = sys.stdin.buffer.read() if body == "-" else body.encode(errors="replace")
    name = delivery.strip().encode("unicode_escape").decode() or str(uuid.uuid4())
    headers = signatures.sign(table.kind, key, data, name, system_time())
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(hooks.host, hooks.host)
    url = httpx2.URL(scheme="http", host=host, port=hooks.port, path=f"/hooks/{sender}")
    try:
        answer = httpx2.post(url, content=data, headers=headers, trust_env=False, timeout=30)
    except httpx2.HTTPError as error:
        raise Failure(f"Nothing took it at {url}: {error}") from None
    if answer.is_error:
        raise BadInput(f"It was refused with status {answer.status_code}. {one_line(answer.text)}")
    print(one_line(answer.text))
