"""Having a model label bouts of behaviour: forecast first, under a cap, and paid for once."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, BeforeValidator

from actors.real_clock import RealClock
from actors.time import Instant
from habitat import ledger, replies, shapes
from habitat.caps import Caps
from habitat.errors import BadInput, Failure
from habitat.ledger import dollars
from habitat.meter import CallFailed, Meter, Tab, Unavailable
from habitat.model import Block, Engine, Reply, Request, Schema
from habitat.price import Usage
from habitat.prompts import Prompt
from habitat.secrets import Scrubber
from habitat.state import EVERYONE, draw
from habitat.store import Store
from habitat.text import clip, estimate_tokens, quote
from society import home as homes
from society.config import load
from society.config.load import Config
from society.config.models import ModelConfig
from society.costs.purse import OutOfMoney, Purse
from society.lab.analyses import play
from society.lab.analyses.play import ACTIVITIES, SIGNATURES, Bout, Label, Score
from society.lab.analyses.scope import Scope
from society.lab.statistics.phrases import count
from society.models.engines import open_engines

PURPOSE = "label"

_PLENTY = 10**15
_RECORD_TOKENS, _LINE_TOKENS, _EARLIER_LINES = 3_000, 100, 8
_REPLY_TOKENS = 150
_FAILURES_IN_A_ROW = 5


class Subject(NamedTuple):
    home: Path
    since: Instant | None = None


class _Task(NamedTuple):
    home: Path
    config: Config
    bout: Bout
    digest: str
    request: Request


class _Reading(BaseModel):
    activity: Annotated[str, BeforeValidator(lambda name: str(name).strip().lower())]
    own_rules: Score
    variation: Score
    make_believe: Score
    own_sake: Score


@dataclass
class _Wallet:
    """A Model. It holds one cap over all homes, and books each call against its own home's."""

    engine: Engine
    cap: int
    wall: RealClock
    task: _Task | None = None
    spent: int = 0

    def worst(self, request: Request) -> int:
        size = request.size_bytes + self.engine.margin_tokens
        return self.engine.price_at(self.wall.now()).worst_micro_usd(
            size, request.max_output_tokens
        )

    async def reply(self, request: Request) -> Reply:
        assert self.task is not None
        if self.spent + self.worst(request) > self.cap:
            raise OutOfMoney(f"Another call might pass --cap, which is {dollars(self.cap)}.")
        home, config, bout, *_ = self.task
        purse = Purse(home, bout.agent, PURPOSE, self.engine, self.wall, config.caps, None, _PLENTY)
        try:
            return await purse.reply(request)
        finally:
            self.spent += purse.spent


async def label(
    subjects: Sequence[Subject], model: str | None, cap: int, most: int, tell: Callable[[str], None]
) -> str | None:
    """Label a fair sample of `most` bouts. Returns why it stopped short, if it did."""
    config = homes.load_config(subjects[0].home)
    name = model or config.file.society.model
    chosen, keys, wall = _model(config, name), homes.find_secrets(config), RealClock()
    async with AsyncExitStack() as stack:
        wanted = {name: chosen.rooted(subjects[0].home)}
        engine = (await stack.enter_async_context(open_engines(wanted, keys, wall)))[name]
        if not (tasks := list(_tasks(subjects, engine, most))):
            tell(f"There is nothing new for {name} to label.")
            return None
        wallet = _Wallet(engine, cap, wall)
        tell(_forecast(tasks, wallet))
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="society-label-"))
        store = stack.enter_context(closing(Store(Path(folder), wall)))
        store.transact(ledger.move, ledger.Kind.SEED, ledger.OPERATOR, PURPOSE, _PLENTY)
        meter = Meter(store, wall, Caps(), Scrubber(keys.values()), config.file.society.seed)
        tab = Tab(PURPOSE, replace(engine, model=wallet, paid=False) if engine.paid else engine)
        done, stopped = await _work_through(tasks, meter, tab, wallet)
    tell(f"Labelled {done:,} of {len(tasks):,}, for {dollars(wallet.spent)} of real money.")
    return stopped


async def _work_through(
    tasks: Sequence[_Task], meter: Meter, tab: Tab, wallet: _Wallet
) -> tuple[int, str | None]:
    done, failures, problem = 0, 0, None
    for task in tasks:
        wallet.task = task
        try:
            reading = (await meter.call(tab, task.request, _read)).value
        except (OutOfMoney, Unavailable) as obstacle:
            return done, str(obstacle)
        except CallFailed as failure:
            failures, problem = failures + 1, f"The model gave no usable label ({failure})"
            if failures == _FAILURES_IN_A_ROW:
                break
        else:
            about = {**task.bout._asdict(), "digest": task.digest, "model": tab.engine.name}
            _keep(task.home, Label(**about, **reading.model_dump()))
            done, failures = done + 1, 0
    return done, problem


def _model(config: Config, name: str) -> ModelConfig:
    try:
        chosen = config.model(name)
    except ValueError as error:
        raise BadInput(f"--model {name!r} {error}") from None
    if chosen.provider == "rules":
        raise BadInput("Labels take a language model, and rules is none. Name one: --model local")
    return chosen


def _tasks(subjects: Sequence[Subject], engine: Engine, most: int) -> Iterator[_Task]:
    """The sample and its order are random but fixed, so asking again adds nothing to it."""
    drawn = []
    for place, (home, since) in enumerate(subjects):
        with homes.snapshot(home) as db:
            for bout in play.bouts(Scope.of(db, load.load(home), since=since)):
                drawn.append((draw(place, bout.agent, bout.start), place, bout))
    drawn, tasks = sorted(drawn)[:most], {}
    for place, (home, since) in enumerate(subjects):
        with homes.snapshot(home) as db:
            scope = Scope.of(db, load.load(home), since=since)
            kept = {(e.bout, e.digest) for e in play.stored_labels(home) if e.model == engine.name}
            for key in (key for key in drawn if key[1] == place):
                record = play.record_of(scope, bout := key[2])
                if record and (bout, digest := play.digest_of(record)) not in kept:
                    request = _request(scope, bout, record, engine)
                    tasks[key] = _Task(home, scope.config, bout, digest, request)
        if not os.access(home, os.W_OK):
            raise Failure(f"Labels could not be kept, since {home} cannot be written.")
    return (tasks[key] for key in sorted(tasks))


def _request(scope: Scope, bout: Bout, record: Sequence[str], engine: Engine) -> Request:
    activities = "\n".join(f"- {name}: {meaning}" for name, meaning in ACTIVITIES.items())
    prompt = Prompt(__package__, PURPOSE)
    instruction = prompt.render(scope.db, EVERYONE, small=engine.small, activities=activities)
    room = min(engine.prompt_tokens // 2, _RECORD_TOKENS)
    before = Bout(bout.agent, bout.start - 4 * (bout.end - bout.start), bout.start)
    earlier = _thinned(play.record_of(scope, before), room // 5)[-_EARLIER_LINES:]
    blocks = [Block("bout", ("# The bout", *_thinned(record, room)))]
    if earlier and not engine.small:
        blocks.insert(0, Block("earlier", ("# Before it, only to tell what recurs", *earlier)))
    shape: dict[str, Schema] = {
        "activity": shapes.one_of(ACTIVITIES),
        **{key: {"type": "integer", "enum": [0, 25, 50, 75, 100]} for key in SIGNATURES},
    }
    return Request(
        *(PURPOSE, (Block(PURPOSE, (instruction,)),), tuple(blocks), engine.max_output_tokens),
        schema=shapes.record(**shape),
    )


def _thinned(record: Sequence[str], tokens: int) -> list[str]:
    """A record that is too long gives every second line, or every third, to its very end."""
    lines = [quote(clip(line, _LINE_TOKENS)) for line in record]
    return lines[:: sum(map(estimate_tokens, lines)) // tokens + 1]


def _forecast(tasks: Sequence[_Task], wallet: _Wallet) -> str:
    """Raises BadInput if the cap would not do."""
    engine, what = wallet.engine, f"{count(len(tasks), 'bout')} to label with {wallet.engine.name}"
    if not engine.paid:
        return f"{what}, which costs nothing."
    price = engine.price_at(wallet.wall.now())
    sizes = (estimate_tokens(task.request.system + task.request.opening) for task in tasks)
    likely = sum(price.cost_micro_usd(Usage(size, _REPLY_TOKENS)) for size in sizes)
    told = f"{what} will cost about {dollars(likely)}, or more if it thinks at length"
    if likely > wallet.cap:
        raise BadInput(
            f"{told}. That is over --cap, which is {dollars(wallet.cap)}, so nothing was spent. "
            "Raise --cap, or lower --bouts."
        )
    return f"{told}. The cap is {dollars(wallet.cap)}."


def _read(reply: Reply) -> _Reading:
    reading = replies.parse(_Reading, reply)
    if reading.activity not in ACTIVITIES:
        raise replies.InvalidReply("The activity is not on the list.")
    return reading


def _keep(home: Path, label: Label) -> None:
    with (home / play.FILE_NAME).open("ab+") as file:
        file.seek(max(file.tell() - 1, 0))
        was_cut_short = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * was_cut_short + label.model_dump_json().encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())
