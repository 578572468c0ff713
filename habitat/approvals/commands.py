"""`society inbox` and `society self`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from habitat.command import AsJson, Command, Home, Topic
from habitat.errors import BadInput
from habitat.life.operator_input import MAX_ANSWER_CHARACTERS
from habitat.settings.values import typed
from habitat.terminal import print_table, printable
from habitat.text import storable, to_json

if TYPE_CHECKING:
    from habitat.settings.load import Config
    from habitat.store.db import Db

Numbers = Annotated[
    list[int] | None, typer.Argument(metavar="[NUMBER]...", help="Default: all that wait.")
]


def inbox(
    home: Home,
    numbers: Numbers = None,
    yes: Annotated[bool, typer.Option("--yes", help="Approve this, exactly as shown.")] = False,
    always: Annotated[
        bool, typer.Option("--always", help="Also grant the agent this tool or file from now on.")
    ] = False,
    no: Annotated[bool, typer.Option("--no", help="Refuse.")] = False,
    revoke: Annotated[bool, typer.Option("--revoke", help="Take back a yes in force.")] = False,
    note: Annotated[str, typer.Option(metavar="TEXT", help="Your reason, for the agent.")] = "",
    everything: Annotated[bool, typer.Option("--all", help="List what has ended too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List or answer what waits for you: acts, edits of a self, requests and proposed rules."""
    from habitat.home import homes

    flags = {"yes": yes and not always, "always": always, "no": no, "revoke": revoke}
    answers = [answer for answer, is_given in flags.items() if is_given]
    if len(answers) > 1:
        raise BadInput(f"--{answers[0]} and --{answers[1]} contradict each other. Give one.")
    if note and answers in ([], ["revoke"]):
        raise BadInput("A --note goes with an answer. Add --yes, --always or --no.")
    if len(note) > MAX_ANSWER_CHARACTERS:
        raise BadInput(
            f"The note is longer than the limit of {MAX_ANSWER_CHARACTERS:,} characters."
        )
    if not answers:
        with homes.snapshot(home) as db:
            _list(db, home, numbers or (), everything=everything, as_json=as_json)
        return
    if not numbers:
        raise BadInput(f"Say which, by its number: society inbox {home} 3 --{answers[0]}")
    payload = {"numbers": numbers, "outcome": answers[0], "note": storable(note).strip()}
    _report(homes.submit(home, "revoke" if revoke else "answer", payload), as_json)


def _list(db: "Db", home: Path, numbers: Sequence[int], *, everything: bool, as_json: bool) -> None:
    from habitat.approvals import inbox, petitions

    listed = [] if numbers else petitions.everything(db) if everything else petitions.waiting(db)
    for number in numbers:
        if (petition := petitions.find(db, number)) is None:
            raise BadInput(f"There is no no. {number} in the inbox.")
        listed.append(petition)
    yeses = [yes for yes in inbox.yeses_in_force(db) if not numbers or yes["number"] in numbers]
    if as_json:
        print(to_json({"items": [inbox.as_json(db, p) for p in listed], "in_force": yeses}))
        return
    for petition in listed:
        print(*inbox.lines(db, petition), "", sep="\n")
    if any(petition.outcome is None for petition in listed):
        print(f"Answer with: society inbox {home} NUMBER --yes, --always or --no")
    elif not numbers:
        print("Nothing waits for you.")
    if yeses:
        print("\nIn force, until --revoke:")
    for yes in yeses:
        extent = "a standing grant" if yes["standing"] else "one call, at its next wake"
        print(printable(f"No. {yes['number']}  {yes['agent']}, {yes['subject']}: {extent}"))


def self_(
    home: Home,
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="A name, or society for doctrine.")],
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="SOUL, IDENTITY or POLICY. Default: all.")
    ] = None,
    history: Annotated[bool, typer.Option("--history", help="List every version.")] = False,
    version: Annotated[int | None, typer.Option(metavar="N", help="Default: the newest.")] = None,
    diff: Annotated[bool, typer.Option("--diff", help="Show what the version changed.")] = False,
    against: Annotated[
        int | None, typer.Option(metavar="N", help="Show the difference from this version.")
    ] = None,
    revert: Annotated[int | None, typer.Option(metavar="N", help="Restore this version.")] = None,
    as_json: AsJson = False,
) -> None:
    """See, compare or restore any version of an agent's SOUL, IDENTITY or POLICY."""
    from habitat.home import homes

    diff = diff or against is not None
    if history + (revert is not None) + (diff or version is not None) > 1:
        raise BadInput("--history and --revert each stand alone. Leave out the other options.")
    with homes.snapshot(home) as db:
        config = homes.config_of(db, home)
        owner, paths = _files(db, config, agent, file)
        if len(paths) > 1 and (version, against, revert) != (None, None, None):
            raise BadInput("Each file has versions of its own. Name SOUL, IDENTITY or POLICY.")
        if history:
            _print_history(db, owner, paths, as_json)
        elif revert is None:
            rows = [_version(db, config, owner, path, version, against, diff) for path in paths]
            print(to_json(rows) if as_json else printable("\n\n".join(map(_as_text, rows))))
            _warn_of_edits(db, home, owner, paths)
    if revert is not None:
        payload = {"owner": owner, "path": paths[0], "version": revert}
        _report(homes.submit(home, "revert", payload), as_json)


def _files(db: "Db", config: "Config", agent: str, file: str | None) -> tuple[str, Sequence[str]]:
    from habitat import sources
    from habitat.approvals.settings import self_file
    from habitat.home import standing
    from habitat.records import documents
    from habitat.store.state import EVERYONE

    if agent.strip().casefold() != sources.SOCIETY:
        name = standing.find_name(db, config, agent)
        return name, documents.SELF if file is None else [typed("The file", file, self_file)]
    if file is not None and file.casefold().removesuffix(".md") != "doctrine":
        raise BadInput(f"The society's one file is DOCTRINE. For {file}, name an agent.")
    return EVERYONE, [documents.DOCTRINE]


def _warn_of_edits(db: "Db", home: Path, owner: str, paths: Sequence[str]) -> None:
    from habitat.files import copies

    for where in (copies.place(owner, path) for path in paths):
        file, copy = home / where, copies.known(db, where)
        if file.is_file() and copies.digest(file.read_bytes()) not in (copy.mark, copy.next_mark):
            print(f"{where} has an edit that is not a version yet.", file=sys.stderr)


def _print_history(db: "Db", owner: str, paths: Sequence[str], as_json: bool) -> None:
    from actors.time import iso
    from habitat.approvals import versions

    rows, listed = [], []
    for path in paths:
        before = ""
        for past in versions.history(db, owner, path):
            marks = [line[0] for line in versions.diff(before, past.text)]
            changed = f"+{marks.count('+')} -{marks.count('-')}"
            rows.append((path, str(past.number), iso(past.time), past.origin, past.source, changed))
            listed.append(past.as_json())
            before = past.text
    if as_json:
        print(to_json(listed))
    else:
        print_table(("File", "Version", "Time", "By", "For society why", "Lines"), rows, left=5)


def _version(
    db: "Db",
    config: "Config",
    owner: str,
    path: str,
    number: int | None,
    against: int | None,
    diff: bool,
) -> dict[str, object]:
    from habitat.approvals import selves, versions

    row: dict[str, object] = {"file": path, "version": 0, "text": ""}
    if versions.history(db, owner, path) or (number, against) != (None, None):
        past = versions.find(db, owner, path, number)
        row = past.as_json()
        if diff:
            old = (
                past.number - 1
                if against is None
                else versions.find(db, owner, path, against).number
            )
            row["diff"] = versions.diff(versions.text_of(db, owner, path, old), past.text)
    if owner in config.agents:
        row["access"] = selves.access_under(db, config.agents[owner], path)
    return row


def _as_text(row: dict[str, object]) -> str:
    limit = {"locked": " (locked)", "ask": " (edits need your yes)"}.get(str(row.get("access")), "")
    if not row["version"]:
        return f"== {row['file']}: not written yet{limit}"
    heading = (
        f"== {row['file']}, version {row['version']}, by {row['origin']}, {row['time']}{limit}"
    )
    diff = row.get("diff")
    body = "\n".join(diff) or "No difference." if isinstance(diff, list) else str(row["text"])
    return f"{heading}\n{body.rstrip()}"


def _report(outcome: str, as_json: bool) -> None:
    print(to_json({"outcome": outcome}) if as_json else printable(outcome))


COMMANDS = [Command(inbox, Topic.OPERATE), Command(self_, Topic.OPERATE)]
