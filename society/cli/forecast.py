"""`society forecast`."""

from typing import Annotated

import typer

from habitat.command import AsJson, Command, Home, Topic
from habitat.terminal import print_table
from habitat.text import to_json

_AGENTS_SHOWN = 30


def forecast(
    home: Home,
    reply_tokens: Annotated[
        int, typer.Option(min=1, help="The length of a usual reply, thinking included.")
    ] = 100,
    as_json: AsJson = False,
) -> None:
    """What a day is likely to cost, what it may at worst, and how long each agent will live."""
    from habitat.money.ledger import dollars
    from society.ops.costs import forecast as forecasts

    found = forecasts.forecast(home, reply_tokens)
    if as_json:
        print(to_json(found))
        return
    rows = [
        [
            agent["name"],
            agent["model"],
            agent["basis"],
            dollars(agent["balance_micro_usd"]),
            dollars(agent["likely_micro_usd_per_day"]),
            dollars(agent["worst_real_micro_usd_per_day"]),
            "for ever" if agent["days_to_live"] is None else f"{agent['days_to_live']:,.1f} days",
        ]
        for agent in found["agents"][:_AGENTS_SHOWN]
    ]
    print_table(
        ["Agent", "Model", "From", "Balance", "Likely a day", "Worst, real", "Lives"], rows, 3
    )
    if len(found["agents"]) > _AGENTS_SHOWN:
        print(f"…and {len(found['agents']) - _AGENTS_SHOWN:,} more; --json gives them all.")
    likely, worst = (dollars(found[f"{k}_real_micro_usd_per_day"]) for k in ("likely", "worst"))
    print(f"\nReal money a day: likely {likely}, at worst {worst} ({found['worst_limited_by']}).")
    if (later := found["later_real_micro_usd_per_day"]) != found["likely_real_micro_usd_per_day"]:
        print(f"Once every planned change has come: likely {dollars(later)}.")
    if nominal := found["likely_nominal_micro_usd_per_day"]:
        print(f"Nominal money a day, which nobody bills: likely {dollars(nominal)}.")
    if found["days_to_total_cap"] is not None:
        print(
            f"At the likely rate, total_cap is reached in {found['days_to_total_cap']:,.1f} days."
        )
    if any(agent["basis"] == "rehearsal" for agent in found["agents"]):
        print(
            f"A rehearsal takes replies to be {reply_tokens} tokens, and heartbeats to stay as set."
            "\nFor a model that thinks, raise --reply-tokens."
        )
    for warning in found["warnings"]:
        print(f"Warning: {warning}")


COMMANDS = [Command(forecast, Topic.MONEY)]
