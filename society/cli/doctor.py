"""`society doctor`."""

from typing import Annotated

import typer

from habitat.command import AsJson, Command, Home, Topic
from habitat.errors import BadInput, Failure
from habitat.terminal import print_table, printable, warn
from habitat.text import to_json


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


COMMANDS = [Command(doctor, Topic.RUN)]
