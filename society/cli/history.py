"""Commands on a society's history: fork and replay."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from actors.time import Instant, iso
from habitat.errors import BadInput, Failure
from habitat.text import clip, read_text, to_json
from society.cli.common import AsJson, Home, one_line, printable

if TYPE_CHECKING:
    from society.homes.forget import Mention

_MAX_LIST_BYTES = 20_000_000
_SHOWN = 20


def register(app: typer.Typer) -> None:
    app.command()(fork)
    app.command()(replay)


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
    from society.homes import forget
    from society.homes import fork as forking
    from society.homes.fork import changes

    _refuse_an_experiment(home)
    if topics and listed:
        raise BadInput("Give --forget or --forget-list, not both.")
    if (sham or propose or finder) and not (topics or listed):
        raise BadInput("--sham, --propose and --finder need --forget TOPIC.")
    if propose is not None and propose.exists():
        raise BadInput(f"{propose} already exists, and may hold your edits. Name a new file.")
    if propose is not None and not propose.resolve().parent.is_dir():
        raise BadInput(f"{propose} cannot be written: there is no folder {propose.parent}.")
    changed = dict(map(changes.setting, settings or ()))
    text = None if config is None else read_text(config, max_bytes=load.MAX_BYTES)
    nesting.check(text or "", str(config))
    # Finding mentions may cost money, so what can be refused is refused first.
    written = config_file.load(home) if text is None else config_file.parse(text, str(config))
    changes.parsed(changes.changed(written.text, changed, model, clock))
    forking.check_place(home, new)
    time = None if at is None else forking.moment(home, at)
    mentions = None
    if listed is not None:
        mentions = forget.loads(read_text(listed, max_bytes=_MAX_LIST_BYTES))
    elif topics:
        mentions = _found(home, topics, time, by, finder)
    if mentions is not None and not mentions:
        raise BadInput("There is no passage to remove, so no fork was made.")
    if mentions and sham:
        mentions = forget.sham(home, real := mentions, at=time, seed=sham_seed)
        print(f"The sham stands for {_size(real)}.")
    if mentions and propose is not None:
        propose.touch(mode=0o600)  # It quotes private notes too.
        propose.write_text(forget.dumps(mentions), "utf-8")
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


def _refuse_an_experiment(folder: Path) -> None:
    from society.lab.experiment.results import is_experiment

    if is_experiment(folder):
        raise BadInput(f"{folder} holds an experiment. Name one of the homes in {folder / 'runs'}.")


def _found(
    home: Path, topics: Sequence[str], time: Instant | None, by: str, model: str | None
) -> list["Mention"]:
    from habitat.money.ledger import dollars
    from society.homes import forget

    def tell(text: str) -> None:
        print(text, file=sys.stderr)

    ways = by.lower().replace(",", " ").split()
    proposal = forget.propose(home, topics, at=time, by=ways, model=model, tell=tell)
    for note in proposal.notes:
        tell(note)
    if proposal.micro_usd:
        tell(f"The search cost {dollars(proposal.micro_usd)}, under the caps of {home}.")
    return proposal.mentions


def _tell_of_removal(new: Path, mentions: Sequence["Mention"], topics: Sequence[str]) -> None:
    from society.homes import forget

    print(f"It has lost {_size(mentions)}, the comments in society.toml, and earlier calls' texts:")
    for mention in mentions[:_SHOWN]:
        print(f"  {mention.found_by:<9}  {one_line(clip(mention.text, 35))}")
    if len(mentions) > _SHOWN:
        print(f"  and {len(mentions) - _SHOWN:,} more. --propose FILE lists them all.")
    if topics and (left := forget.traces(new, topics)):
        print(
            printable(f"The topic's letters are still in {', '.join(left[:_SHOWN])}: ")
            + "inside another word, in a file that it needs, or as a name."
        )
    elif topics:
        print("The topic's words are in none of its files.")


def _size(mentions: Sequence["Mention"]) -> str:
    characters = sum(len(mention.text) for mention in mentions)
    return f"{len(mentions):,} passage{'s' * (len(mentions) != 1)} of {characters:,} characters"


def replay(
    home: Home,
    since: Annotated[
        str | None, _option("--from", "TIME", "Start at a time, or a duration after the start.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run a history again from its records, with no model call, and name the first difference."""
    from society.homes import fork as forking
    from society.lab import replay as replaying
    from society.lab.replay.audit import VERIFIED
    from society.lab.statistics.phrases import count, listed

    _refuse_an_experiment(home)
    verdict = replaying.replay(home, since=None if since is None else forking.moment(home, since))
    first, last = iso(verdict.since or 0), iso(verdict.until or 0)
    counts = {"wake": verdict.wakes, "call": verdict.calls, "input": verdict.inputs}
    size = listed([count(how_many, noun) for noun, how_many in counts.items()])
    if as_json:
        print(to_json(asdict(verdict) | {"since": first, "until": last}))
    elif verdict.difference is None and verdict.was_rerun:
        print(f"The replay matches the record: {size}, from {first} to {last}.")
        for note in verdict.notes:
            print(note)
    elif verdict.difference is None:
        print("This history is on the real clock, whose timing cannot be repeated, so it was not")
        print(f"run again. In its {size}, {VERIFIED}.")
    if verdict.difference is not None:
        raise Failure(f"The first difference: {verdict.difference}")
