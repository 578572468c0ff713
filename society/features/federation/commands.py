"""`society bridge` and `proof`. They work whatever is switched on."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from habitat.command import AsJson, Command, Group, Home, Topic
from habitat.errors import BadInput, Failure
from habitat.settings.values import typed
from habitat.terminal import print_table, printable
from habitat.text import to_json

if TYPE_CHECKING:
    from society.features.federation.proof.judging import ProofVerdict
    from society.features.federation.proof.statements import Credential

_MAX_PROOF_BYTES = 64_000_000
AgentName = Annotated[str, typer.Argument(metavar="AGENT", help="Its name.")]


def show(
    home: Home,
    agent: Annotated[str | None, typer.Argument(metavar="[AGENT]", help="Default: all.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say which tiers of its proof of life an agent has reached, and give its public key."""
    from habitat.home import homes, standing
    from society.features.federation.proof import judging, making
    from society.homes.pod import moving

    with homes.snapshot(home) as db:
        everyone = standing.names(db, homes.config_of(db, home))
    one = moving.resident(home, agent or everyone[0])
    with homes.snapshot(home) as db:
        for name in [one] if agent else everyone:
            proof = making.make(home, db, name)
            _print_verdict(proof.credential, judging.judge(proof, judging.Standard()), as_json)


def export_proof(
    home: Home,
    agent: AgentName,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Default: standard output.")
    ] = None,
    challenge: Annotated[
        str, typer.Option(metavar="TEXT", help="Words of the verifier's, for the agent to sign.")
    ] = "",
) -> None:
    """Write an agent's proof of life as JSON. It holds no private key, and no word of a journal."""
    from habitat.home import homes
    from habitat.text import storable
    from society.features.federation.proof import making, statements
    from society.homes.pod import moving

    if len(challenge) > statements.LONGEST_CHALLENGE:
        raise BadInput(f"--challenge may have {statements.LONGEST_CHALLENGE:,} characters.")
    if file is not None and file.is_file() and not _is_a_proof_or_empty(file):
        raise BadInput(f"{file} exists, and is not a proof. Name another file.")
    name = moving.resident(home, agent)
    with homes.snapshot(home) as db:
        text = making.make(home, db, name, storable(challenge)).model_dump_json(indent=1)
    if file is None:
        print(text)
    else:
        file.write_text(f"{text}\n", "utf-8")
        print(printable(f"Wrote {file}. Anyone can check it: society proof verify {file}"))


def verify(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From `society proof export`.")],
    challenge: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What you gave the agent to sign.")
    ] = None,
    trust: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY", help="Count only these signers, and those they signed for."),
    ] = None,
    tier: Annotated[int, typer.Option(min=1, max=3, help="The tier that it must reach.")] = 1,
    signers: Annotated[int, typer.Option(min=1, help="How many peers make tier 3.")] = 1,
    established: Annotated[
        int, typer.Option(min=0, metavar="N", help="The entries that a signer must have.")
    ] = 10,
    gap: Annotated[str, typer.Option(metavar="DURATION", help="The longest silence.")] = "2d",
    as_json: AsJson = False,
) -> None:
    """Check a proof of life. It exits 1 if any part is forged, or if the tier is not reached."""
    import re

    from pydantic import ValidationError

    from habitat.settings import values
    from habitat.text import read_text
    from society.features.federation.proof import judging, statements
    from society.homes.pod.shapes import first_fault

    trusted = frozenset(key.strip().lower() for key in trust or ())
    if not all(re.fullmatch("[0-9a-f]{64}", key) for key in trusted):
        raise BadInput("--trust takes a public key of 64 digits, as `society proof HOME` prints.")
    longest = typed("--gap", gap, values.duration)
    try:
        proof = statements.Proof.model_validate_json(read_text(file, max_bytes=_MAX_PROOF_BYTES))
    except ValidationError as error:
        raise BadInput(f"{file} is not a proof of life. {first_fault(error)}") from None
    standard = judging.Standard(challenge, trusted, longest, signers, established)
    verdict = judging.judge(proof, standard)
    _print_verdict(proof.credential, verdict, as_json)
    if verdict.forgeries:
        raise Failure(f"{file} is forged or damaged: {verdict.forgeries[0]}.")
    if verdict.reached < tier:
        raise Failure(f"It does not reach tier {tier}.")


def bridge(home: Home, as_json: AsJson = False) -> None:
    """Show each peer across the bridge, the notes that wait for it, and the pods either way."""
    from habitat.home import homes
    from society.features.federation import overview

    with homes.snapshot(home) as db:
        found = overview.of(db, homes.config_of(db, home))
    if as_json:
        print(to_json(found))
        return
    if not any(found.values()):
        print("There is no bridge. Name a peer under [bridge.peers] in society.toml.")
    for key, (headings, left) in overview.TABLES.items():
        if found[key]:
            print_table(headings, [list(map(_cell, row.values())) for row in found[key]], left)
            print()


def _is_a_proof_or_empty(file: Path) -> bool:
    with file.open("rb") as opened:
        start = opened.read(100)
    return not start or b'"format": "society proof' in start


def _cell(value: object) -> str:
    if isinstance(value, list):
        value = ", ".join(value[:8]) + (", …" if len(value) > 8 else "") or None
    return "-" if value is None else str(value)


def _print_verdict(credential: "Credential", verdict: "ProofVerdict", as_json: bool) -> None:
    if as_json:
        whose = {"agent": credential.agent, "key": credential.agent_key}
        tiers = [tier._asdict() for tier in verdict.tiers]
        found = {"tier": verdict.reached, "tiers": tiers, "forgeries": verdict.forgeries}
        print(to_json({**whose, "home_key": credential.signer_key, **found}))
        return
    print(printable(f"{credential.agent}: tier {verdict.reached} of 3. Key {credential.agent_key}"))
    for number, (name, holds, why) in enumerate(verdict.tiers, 1):
        print(printable(f"  {number} {name:<10} {'yes' if holds else 'no ':<3}  {why}"))
    for forgery in verdict.forgeries:
        print(printable(f"  False: {forgery}."))


COMMANDS = [
    Command(bridge, Topic.OUTSIDE),
    Group(
        "proof",
        "Show, export or verify an agent's proof of life.",
        Topic.OUTSIDE,
        {"show": show, "export": export_proof, "verify": verify},
        default="show",
    ),
]
