"""Commands about money: forecast and spend."""

from typing import Annotated, Any

import typer

from habitat.text import to_json
from society.cli.common import AsJson, Home, print_table

_AGENTS_SHOWN = 30


def register(app: typer.Typer) -> None:
    for command in (forecast, spend):
        app.command()(command)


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
            *(agent["name"], agent["model"], agent["basis"], dollars(agent["balance_micro_usd"])),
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


def spend(home: Home, as_json: AsJson = False) -> None:
    """Real spend by agent, process, model and day, with what the cache saved."""
    from habitat.home import homes
    from habitat.money import spend as spending
    from habitat.money.ledger import dollars

    with homes.snapshot(home) as db:
        found = spending.spend(db)
    if as_json:
        print(to_json(found))
        return

    def cells(row: dict[str, Any]) -> list[str]:
        counts = (
            f"{row[key]:,}" for key in ("calls", "input_tokens", "cached_tokens", "output_tokens")
        )
        return [*counts, dollars(row["micro_usd"]), dollars(row["cache_saved_micro_usd"])]

    real = found["real"]
    for key in spending.SPLITS if real["calls"] else ():
        rows = [[row[key], *cells(row)] for row in found[f"by_{key}"]]
        print_table(
            [key.title(), "Calls", "Input", "Cached", "Output", "Spent", "Cache saved"], rows
        )
        print()
    print(f"Real spend: {dollars(real['micro_usd'])} in {real['calls']:,} calls.", end=" ")
    print(f"The cache saved {dollars(real['cache_saved_micro_usd'])}.")
    if borne := real["borne_by_society_micro_usd"]:
        print(
            f"The society bore {dollars(borne)} of it: lost calls, and bills above a reservation."
        )
    if held := found["open_micro_usd"]:
        print(f"Calls that are still open may cost up to {dollars(held)} more.")
    if nominal := found["nominal"]["micro_usd"]:
        print(f"Nominal spend, which nobody bills: {dollars(nominal)}.")
