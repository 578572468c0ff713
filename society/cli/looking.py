"""Commands that only read: status, journal, export, check, doctor."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from habitat.errors import BadInput, Failure, suggest
from habitat.text import to_json
from society.cli.common import AsJson, Home, one_line, print_table, printable, warn

_MOST_PROBLEMS = 20


def register(app: typer.Typer) -> None:
    for command in (status, journal, export, check, doctor):
        app.command()(command)


def status(home: Home, as_json: AsJson = False) -> None:
    """Who is alive, what they have, and when they next wake."""
    from habitat.home import homes, standing
    from habitat.money.ledger import dollars

    was_running = homes.is_running(home)  # One that stops just now has not died.
    with homes.snapshot(home) as db:
        config = homes.config_of(db, home)
        running = was_running or homes.is_running(home)
        found = standing.of_society(db, config, running=running, home=home)
    found["config_changed"] = homes.config_has_changed(home, config)
    if as_json:
        print(to_json(found))
        return
    daemon = "running" if found["running"] else "not running"
    daemon += ": it died" if found["daemon_died"] else ""
    print(f"{found['time']} on the {found['clock']} clock; the daemon is {daemon}.\n")
    rows = [
        [
            *(agent["name"], agent["state"], agent["model"], agent["next_wake"] or "-"),
            *(dollars(agent["balance_micro_usd"]), standing.days(agent), str(agent["wakes"])),
        ]
        for agent in found["agents"]
    ]
    headings = ["Agent", "State", "Model", "Next wake", "Balance", "Days left", "Wakes"]
    if any(earned := [agent["earned_micro_usd"] for agent in found["agents"]]):
        headings.append("Earned")
        rows = [[*row, dollars(own)] for row, own in zip(rows, earned, strict=True)]
    print_table(headings, rows, 4)
    print(f"\n{standing.spend_line(found)}")
    if found["config_changed"]:
        print("society.toml has changed. A start or reload takes it in, or says why not.")
    for why in dict.fromkeys(agent["why"] for agent in found["agents"] if agent["why"]):
        print(f"Paused: {one_line(why)}")
    for alert in found["alerts"]:
        print(f"{alert['time']} {alert['kind']}: {one_line(alert['text'])}")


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
    from habitat.home import homes, standing
    from habitat.records import journal as journals
    from habitat.settings.schema import EVERYBODY

    with homes.snapshot(home) as db:
        is_one = agent is not None and agent.lower() not in EVERYBODY
        name = (
            standing.find_name(db, homes.config_of(db, home), agent) if agent and is_one else None
        )
        entries = journals.tail(db, name, limit or -1)
        position = journals.last_position(db)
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


def export(
    home: Home,
    table: Annotated[
        str, typer.Argument(metavar="TABLE", help="journal, ledger, calls, dreams, …")
    ],
    as_csv: Annotated[bool, typer.Option("--csv", help="CSV in place of JSON Lines.")] = False,
) -> None:
    """Print a table as JSON Lines, oldest first."""
    from actors.time import iso
    from habitat.home import exports, homes
    from habitat.store import export_tables, replay_log

    if (found := exports.TABLES.get(name := table.strip().lower())) is None:
        raise BadInput(f"There is no table {table!r}. {suggest(table, exports.TABLES)}")
    with homes.snapshot(home) as db:
        (export_tables.write_csv if as_csv else export_tables.write_json_lines)(
            found, db, sys.stdout
        )
        if name == "pulses" and (horizon := replay_log.dropped(db).get(name)):
            told = f"Pulses before {iso(horizon)} are no longer kept. See care.keep_pulses."
            print(told, file=sys.stderr)


def check(home: Home) -> None:
    """Verify the store, the ledger, the journals' hash chains and the files."""
    from habitat.home import integrity

    if problems := integrity.problems(home):
        rest = len(problems) - _MOST_PROBLEMS
        more = [f"There are {rest:,} more problems."] if rest > 0 else []
        raise Failure("\n".join([*problems[:_MOST_PROBLEMS], *more]))
    print("The store, the ledger, the journals and the files are in order.")


def doctor(
    home: Home,
    call: Annotated[
        bool,
        typer.Option(
            "--call", help="Also send each model a real wake and each real schema. It is billed."
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check the config, keys, prices, models, disk and tools, and say how to mend each."""
    from society.ops.doctor import checks

    findings = checks.examine(home)
    if not as_json:
        print_table(["", "Check", ""], findings, left=3)
    rehearsal = {}
    if call and not any(finding.level == "error" for finding in findings):
        import anyio

        from society.ops.doctor.report import rehearse

        say = warn if as_json else lambda line: print(printable(line), flush=True)
        say("")
        rows = anyio.run(rehearse, home, say)
        findings += [row.as_finding() for row in rows]
        rehearsal = {"rehearsal": [row._asdict() for row in rows]}
    if as_json:
        print(to_json({"findings": [finding._asdict() for finding in findings], **rehearsal}))
    if errors := [finding for finding in findings if finding.level == "error"]:
        kind = BadInput if errors[0].subject == "config" else Failure
        raise kind("\n".join(dict.fromkeys(error.text for error in errors)))
