"""`society fork`, `backup`, `restore` and `pod`."""

import sqlite3
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from actors.time import Instant, iso
from habitat.command import Command, Home, Topic
from habitat.errors import BadInput, Failure
from habitat.settings.values import typed
from habitat.terminal import one_line, printable
from habitat.text import clip, read_text
from society.homes.experiment_folder import refuse_an_experiment
from society.homes.pod.commands import POD

if TYPE_CHECKING:
    from society.homes.forget.listing import Mention

_MAX_LIST_BYTES = 20_000_000
_SHOWN = 20


def _option(name: str, metavar: str, about: str) -> object:
    return typer.Option(name, metavar=metavar, help=about)


def fork(
    home: Home,
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The copy's folder.")],
    at: Annotated[
        str | None, _option("--at", "TIME", "A time, or a duration after the start. Default: now.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        _option("--set", "KEY=VALUE", "Change society.toml, as in agents.Ada.heartbeat=1h."),
    ] = None,
    config: Annotated[
        Path | None, _option("--config", "FILE", "In place of the original's society.toml.")
    ] = None,
    model: Annotated[str | None, _option("--model", "M", "Every agent's model.")] = None,
    clock: Annotated[str | None, _option("--clock", "C", "virtual or real.")] = None,
    topics: Annotated[
        list[str] | None,
        _option("--forget", "TOPIC", "Remove its mentions. Repeat it for other words for it."),
    ] = None,
    by: Annotated[
        str, _option("--by", "WAYS", "How to find mentions.")
    ] = "keyword,embedding,model",
    finder: Annotated[
        str | None, _option("--finder", "M", "The model that finds them. Default: the society's.")
    ] = None,
    propose: Annotated[
        Path | None, _option("--propose", "FILE", "Only write the list there, to be edited.")
    ] = None,
    listed: Annotated[
        Path | None, _option("--forget-list", "FILE", "Remove the passages in such a list.")
    ] = None,
    sham: Annotated[
        bool, typer.Option("--sham", help="As a control, remove as much on other things instead.")
    ] = False,
    sham_seed: Annotated[int, _option("--sham-seed", "N", "For another such control.")] = 0,
    live: Annotated[
        bool, typer.Option("--live", help="Let it connect to the original's channels and peers.")
    ] = False,
    keys: Annotated[
        bool, typer.Option("--with-keys", help="Give it the original's private keys.")
    ] = False,
) -> None:
    """Copy a society as it is, or was. Left unchanged, the copy goes on as the original did."""
    from habitat import config_file
    from habitat.settings import load, nesting
    from society.homes import config_changes
    from society.homes import fork as forking
    from society.homes.forget import listing, proposal

    refuse_an_experiment(home)
    if topics and listed:
        raise BadInput("Give --forget or --forget-list, not both.")
    if (sham or propose or finder) and not (topics or listed):
        raise BadInput("--sham, --propose and --finder need --forget TOPIC.")
    if propose is not None and propose.exists():
        raise BadInput(f"{propose} already exists, and may hold your edits. Name a new file.")
    if propose is not None and not propose.resolve().parent.is_dir():
        raise BadInput(f"{propose} cannot be written: there is no folder {propose.parent}.")
    changed = dict(map(config_changes.setting, settings or ()))
    text = None if config is None else read_text(config, max_bytes=load.MAX_BYTES)
    nesting.check(text or "", str(config))
    # Finding mentions may cost money, so what can be refused is refused first.
    written = config_file.load(home) if text is None else config_file.parse(text, str(config))
    config_changes.parsed(config_changes.changed(written.text, changed, model, clock))
    forking.check_place(home, new)
    time = None if at is None else forking.moment(home, at)
    mentions = None
    if listed is not None:
        mentions = listing.loads(read_text(listed, max_bytes=_MAX_LIST_BYTES))
    elif topics:
        mentions = _found(home, topics, time, by, finder)
    if mentions is not None and not mentions:
        raise BadInput("There is no passage to remove, so no fork was made.")
    if mentions and sham:
        mentions = proposal.sham(home, real := mentions, at=time, seed=sham_seed)
        print(f"The sham stands for {_size(real)}.")
    if mentions and propose is not None:
        propose.touch(mode=0o600)  # It quotes private notes too.
        propose.write_text(listing.dumps(mentions), "utf-8")
        when = "" if time is None else f" --at {iso(time)}"
        print(f"{propose} lists {_size(mentions)}. Edit it, then make the fork:")
        print(f"  society fork {home} {new}{when} --forget-list {propose}")
        return
    made = forking.fork(
        home,
        new,
        at=time,
        settings=changed,
        config=text,
        model=model,
        clock=clock,
        forget=mentions,
        live=live,
        keys=keys,
    )
    then = "" if time is None or made.time is None else f", as it was at {iso(made.time)}"
    print(f"Copied {home} to {new}{then}.")
    if made.was_running and time is None:
        print("The original is running, so any wake that was open is cut short in the copy.")
    for note in made.notes:
        print(printable(note))
    if mentions:
        _tell_of_removal(new, mentions, () if sham else topics or ())


def _found(
    home: Path, topics: Sequence[str], time: Instant | None, by: str, model: str | None
) -> list["Mention"]:
    from habitat.money.ledger import dollars
    from society.homes.forget import proposal

    def tell(text: str) -> None:
        print(text, file=sys.stderr)

    ways = by.lower().replace(",", " ").split()
    found = proposal.propose(home, topics, at=time, by=ways, model=model, tell=tell)
    for note in found.notes:
        tell(note)
    if found.micro_usd:
        tell(f"The search cost {dollars(found.micro_usd)}, under the caps of {home}.")
    return found.mentions


def _tell_of_removal(new: Path, mentions: Sequence["Mention"], topics: Sequence[str]) -> None:
    from society.homes.forget import proposal

    print(f"It has lost {_size(mentions)}, the comments in society.toml, and earlier calls' texts:")
    for mention in mentions[:_SHOWN]:
        print(f"  {mention.found_by:<9}  {one_line(clip(mention.text, 35))}")
    if len(mentions) > _SHOWN:
        print(f"  and {len(mentions) - _SHOWN:,} more. --propose FILE lists them all.")
    if topics and (left := proposal.traces(new, topics)):
        print(
            printable(f"The topic's letters are still in {', '.join(left[:_SHOWN])}: ")
            + "inside another word, in a file that it needs, or as a name."
        )
    elif topics:
        print("The topic's words are in none of its files.")


def _size(mentions: Sequence["Mention"]) -> str:
    characters = sum(len(mention.text) for mention in mentions)
    return f"{len(mentions):,} passage{'s' * (len(mentions) != 1)} of {characters:,} characters"


def backup(
    home: Home,
    to: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to keep it. Default: HOME/backups.")
    ] = None,
) -> None:
    """Copy a home into one verified file, even while it runs, and prune the oldest."""
    from society.homes.backups.backup import back_up

    try:
        made = back_up(home, to)
    except BadInput:
        raise
    except (Failure, OSError, sqlite3.Error) as error:
        _tell_daemon(home, str(error))
        raise
    _tell_daemon(home, None)
    print(
        printable(f"Backed up and verified: {made.file} ({made.file.stat().st_size / 1e6:,.1f} MB)")
    )
    if made.left_out:
        print(printable(f"Left out, as weights or as too deep: {', '.join(made.left_out)}."))
    if made.pruned:
        print(f"Older backups removed: {made.pruned}.")


def restore(
    home: Home,
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[BACKUP]", help="A file, or a folder for its newest. Default: HOME/backups."
        ),
    ] = None,
    spent: Annotated[
        str | None,
        typer.Option(
            metavar="DOLLARS", help="Real spend since the backup, if HOME's store cannot tell."
        ),
    ] = None,
) -> None:
    """Verify a backup, and put it in HOME. What was there is moved aside."""
    from actors.time import iso
    from habitat.settings import values
    from society.homes.backups import restore as restoring

    micro_usd = None if spent is None else typed("--spent", spent, values.micro_usd)
    done = restoring.restore(home, file, spent=micro_usd)
    lines = [f"Restored {home} as it was at {iso(done.time)}, from {done.file}.", *done.notes]
    if done.replaced is not None:
        lines.append(f"What was there is in {done.replaced}. Remove it once you are content.")
    print(printable("\n".join(lines)))


def _tell_daemon(home: Path, problem: str | None) -> None:
    """Tell a running daemon how the backup went, since nobody reads what a timer prints."""
    from habitat.home import homes
    from habitat.records import events
    from society.runtime.care.feature import BACKED_UP

    with suppress(Failure, OSError, sqlite3.Error):
        if homes.is_running(home):
            with homes.snapshot(home) as db:
                is_news = events.was_told(db, BACKED_UP) != (problem is not None)
            if is_news:
                homes.submit(home, BACKED_UP, {"problem": problem})


COMMANDS = [
    Command(fork, Topic.STUDY),
    Command(backup, Topic.UPKEEP),
    Command(restore, Topic.UPKEEP),
    POD,
]
