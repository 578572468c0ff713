"""`society pod`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from habitat.command import Group, Home, Topic
from habitat.errors import BadInput
from habitat.terminal import printable

PASSPHRASE = "SOCIETY_POD_PASSPHRASE"
AgentName = Annotated[str, typer.Argument(metavar="AGENT", help="Its name.")]
PodFile = Annotated[Path, typer.Argument(metavar="FILE", help="The pod.")]


def export_pod(
    home: Home,
    agent: AgentName,
    file: PodFile,
    leave: Annotated[
        bool, typer.Option("--leave", help="It stands down here, and its money goes along.")
    ] = False,
) -> None:
    """Write an agent's self, journal, memory, workspace and key to one encrypted file.

    It asks for a passphrase, or reads SOCIETY_POD_PASSPHRASE. Without --leave the pod is a copy,
    and holds no money.
    """
    from society.homes.pod import moving

    moving.check_target(file)
    name = moving.resident(home, agent)
    for line in moving.export(home, name, file, _passphrase(is_new=True), leave=leave):
        print(printable(line))


def import_pod(home: Home, file: PodFile) -> None:
    """Take in the agent that a pod holds, and add it to society.toml.

    It asks for the passphrase, or reads SOCIETY_POD_PASSPHRASE.
    """
    from habitat.home import homes
    from society.homes.pod import file as pods
    from society.homes.pod import moving

    homes.load_config(home)
    pod = pods.unseal(pods.read(file), _passphrase(is_new=False), str(file))
    for line in moving.take_in(home, pod):
        print(printable(line))


def reclaim(home: Home, agent: AgentName) -> None:
    """Let an agent live here again that has left, or that is held for its keeper's word.

    It gets back the money that it left with. If it also lives elsewhere, there will be two.
    """
    from habitat.home import homes
    from society.homes.pod import moving, passage

    name = moving.resident(home, agent)
    print(printable(homes.submit(home, passage.RECLAIM, {"agent": name})))


def _passphrase(*, is_new: bool) -> str:
    from habitat import secrets

    if given := secrets.find([PASSPHRASE], os.environ).get(PASSPHRASE):
        return given
    if sys.stdin is None or not sys.stdin.isatty():
        typed_in = sys.stdin.readline(10_000) if sys.stdin else ""
    else:
        typed_in = typer.prompt("Passphrase", hide_input=True, confirmation_prompt=is_new, err=True)
    if not typed_in.strip():
        raise BadInput(f"A pod needs a passphrase. Set {PASSPHRASE}, or run this in a terminal.")
    return typed_in


POD = Group(
    "pod",
    "Move or copy a whole agent, encrypted.",
    Topic.OUTSIDE,
    {"export": export_pod, "import": import_pod, "reclaim": reclaim},
)
