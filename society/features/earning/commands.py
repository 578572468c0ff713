"""`society earnings` and `society bounty`."""

from pathlib import Path
from typing import Annotated

import typer

from habitat.command import AsJson, Command, Group, Home, Topic
from habitat.errors import BadInput
from habitat.settings.values import typed
from habitat.terminal import print_table, printable
from habitat.text import quote, to_json

Number = Annotated[int, typer.Argument(metavar="NUMBER", help="The bounty's.")]
Claimant = Annotated[str, typer.Argument(metavar="AGENT", help="Whose claim.")]


def earnings(home: Home, as_json: AsJson = False) -> None:
    """What each agent has earned, apart from its income and what it was given."""
    from habitat.home import homes, standing
    from habitat.money import earnings, ledger
    from society.features.earning import bounties

    with homes.snapshot(home) as db:
        found, names = earnings.by_agent(db), standing.names(db, homes.config_of(db, home))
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
    print_table(["Agent", "Earned", *(field.title() for field in earnings.Takings._fields)], rows)
    print("\nEarned is sales, refunds, bounties and the world. Only sales are money from outside.")
    if escrow:
        print(f"Open bounties hold {ledger.dollars(escrow)}.")
    if unbooked:
        print(f"Payments not booked: {unbooked}. To see why: society export {home} payments")


def post(
    home: Home,
    amount: Annotated[str, typer.Argument(metavar="AMOUNT", help="In US dollars.")],
    task: Annotated[str, typer.Argument(metavar="TASK")],
    lasts: Annotated[str, typer.Option("--for", help="Default: earning.bounty_lasts.")] = "",
) -> None:
    """Offer a reward for a task. It is held in escrow."""
    from habitat.settings import values
    from society.features.earning.bounties import LONGEST_TEXT

    micro_usd = typed("AMOUNT", amount, values.micro_usd)
    span = typed("--for", lasts, values.duration) if lasts else None
    if 0 in (micro_usd, span):
        raise BadInput("A bounty's amount and its time must be above zero.")
    if not 0 < len(task := task.strip()) <= LONGEST_TEXT:
        raise BadInput(f"The task must have 1 to {LONGEST_TEXT:,} characters.")
    _submit(home, "post", micro_usd=micro_usd, text=task, lasts=span)


def list_bounties(home: Home, as_json: AsJson = False) -> None:
    """The open bounties, each with the claims that wait."""
    from actors.time import iso
    from habitat.home import homes
    from habitat.money.ledger import dollars
    from society.features.earning import bounties

    with homes.snapshot(home) as db:
        found = {bounty: bounties.claims_on(db, bounty) for bounty in bounties.still_open(db)}
    if as_json:
        rows = [
            bounty._asdict()
            | {"expires": iso(bounty.expires), "claims": [c._asdict() for c in claims]}
            for bounty, claims in found.items()
        ]
        print(to_json(rows))
        return
    for bounty, claims in found.items():
        terms = f"{dollars(bounty.micro_usd)} from {bounty.poster}, until {iso(bounty.expires)}"
        lines = [f"No. {bounty.id}  {terms}", quote(bounty.text)]
        lines += [f"{claim.agent} claims it: {quote(claim.text)}" for claim in claims]
        print(printable("\n    ".join(lines)))
    if not found:
        print("No bounty is open.")


def accept(home: Home, number: Number, agent: Claimant) -> None:
    """Pay a bounty to an agent that has claimed it."""
    _submit(home, "accept", number=number, agent=agent)


def reject(
    home: Home,
    number: Number,
    agent: Claimant,
    why: Annotated[str, typer.Option(help="The agent is told.")] = "",
) -> None:
    """Turn a claim down. The bounty stays open."""
    _submit(home, "reject", number=number, agent=agent, text=why)


def cancel(home: Home, number: Number) -> None:
    """Close a bounty unpaid. The reward goes back to whoever posted it."""
    _submit(home, "cancel", number=number)


def _submit(home: Path, verb: str, **wish: object) -> None:
    from habitat.home import homes

    print(printable(homes.submit(home, "bounty", {"verb": verb, **wish})))


COMMANDS = [
    Command(earnings, Topic.MONEY),
    Group(
        "bounty",
        "Post, list and settle bounties.",
        Topic.MONEY,
        {"list": list_bounties, "post": post, "accept": accept, "reject": reject, "cancel": cancel},
    ),
]
