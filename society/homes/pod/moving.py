"""`pod export` and `pod import`, apart from their arguments. Each yields what to tell the user."""

import os
from collections.abc import Iterator
from pathlib import Path

from actors.time import DAY, MINUTE, iso
from habitat.errors import BadInput, Failure
from habitat.home import homes, roster, standing
from habitat.money.ledger import dollars
from habitat.records.life import LIFE
from habitat.settings import load
from society.homes.pod import file as pods
from society.homes.pod import keys, packing, passage, seat
from society.homes.pod.file import Pod
from society.runtime.units import start_command

_PATIENCE = 10 * MINUTE


def resident(home: Path, typed: str) -> str:
    """The agent's name, once it is born and the edits of its files are in the store."""
    with homes.snapshot(home) as db:
        if roster.config_in_force(db) is None:
            standing.find_name(db, homes.load_config(home), typed)
    try:
        _bring_up_to_date(home)
    except BadInput:  # A slip in society.toml must not keep an agent from being saved.
        with homes.snapshot(home) as db:
            if roster.config_in_force(db) is None:
                raise
    with homes.snapshot(home) as db:
        return standing.find_name(db, homes.config_of(db, home), typed)


def check_target(file: Path) -> None:
    if file.is_dir() or not os.access(file.parent, os.W_OK):
        raise BadInput(f"{file} cannot be written. Name a file in a folder that you may write.")
    if file.exists() and not pods.may_be_replaced(file):
        raise BadInput(f"{file} exists, and is not a pod. Name another file.")


def export(home: Path, agent: str, file: Path, passphrase: str, *, leave: bool) -> Iterator[str]:
    """If leaving fails half-way, the agent is still whole in its home, and it can be done again."""
    with homes.snapshot(home) as db:
        has_left = LIFE.get(db, agent).moved == passage.A_POD
    if leave and not has_left:
        homes.submit(home, passage.LEAVE, {"agent": agent}, _PATIENCE)
    with homes.snapshot(home) as db:
        if leave and not LIFE.get(db, agent).moved:
            raise BadInput(f"The daemon has yet to let {agent} go. Try again.")
        money = passage.TAKEN_ALONG.get(db, agent) if leave else None
        try:
            pod = packing.pack(home, db, agent, money)
            keys.write_private(file, pods.seal(pod, passphrase))
        except (BadInput, Failure, OSError) as fault:
            if not leave:
                raise
            raise Failure(
                f"{fault}\nNo pod was written, and {agent} has stood down. Export it again, or "
                f"undo that: society pod reclaim {home} {agent}"
            ) from None
    cargo = pod.cargo
    yield (
        f"Wrote {file}: {agent}, with {cargo.count('journal'):,} entries, "
        f"{cargo.count('memories'):,} memories, its files and its key."
    )
    if cargo.micro_usd is None and has_left:
        yield f"It is a copy, and holds no money. For the pod that {agent} left in, add --leave."
    elif cargo.micro_usd is None:
        yield (
            f"It is a copy, and holds no money: {agent} and its balance stay as they are. "
            "To move both, add --leave."
        )
    else:
        yield (
            f"{agent} has stood down here, and the pod holds its {dollars(cargo.micro_usd)}. "
            f"Import it once. To undo this: society pod reclaim {home} {agent}"
        )


def take_in(home: Path, pod: Pod) -> Iterator[str]:
    cargo, config = pod.cargo, homes.load_config(home)
    with homes.snapshot(home) as db:
        arrival, now = passage.ARRIVAL.get(db, cargo.name), homes.now_of(db, config)
        is_new = roster.config_in_force(db) is None
        was_cut_short = arrival and arrival.pod == cargo.id and cargo.name not in config.agents
        if not was_cut_short:
            passage.check_room(db, cargo.name)
    seat.planned(home, cargo)
    society = config.file.society
    if is_new and society.clock == "virtual" and society.start is None and now < cargo.packed:
        now = seat.start_after(home, cargo.packed)
        yield f"This society will start at {iso(now)}, where {cargo.name} left off."
    if not was_cut_short:
        payload = {"pod": cargo.id, "cargo": cargo.model_dump(mode="json")}
        yield homes.submit(home, passage.ARRIVE, payload, _PATIENCE)
    if seat.settle(home, pod):
        _bring_up_to_date(home)
        yield (
            f"It is added to {home / load.FILE_NAME}, on this home's model. It reads nobody and "
            "has no grants until you give it some there."
        )
    if cargo.packed > now + DAY:
        yield (
            f"It lived until {iso(cargo.packed)}, and here it is only {iso(now)}. "
            "It wakes as usual, but dreams again only once that time has come."
        )
    if cargo.paused:
        yield f"It was paused, and still is: society resume {home} {cargo.name}"
    running = homes.is_running(home)
    yield (
        "It wakes when the daemon next starts." if running else f"To wake it: {start_command(home)}"
    )


def _bring_up_to_date(home: Path) -> None:
    """Take in society.toml and the edited files, unless a daemon has the home."""
    with homes.at_rest(home):
        pass
