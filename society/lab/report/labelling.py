"""Having a model label bouts of behaviour: forecast first, under a cap, and paid for once."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, BeforeValidator

from actors.real_clock import RealClock
from actors.time import Instant
from habitat import config_file
from habitat.errors import BadInput, Failure
from habitat.home import homes, recording
from habitat.model import replies, shapes
from habitat.model.price import Usage
from habitat.model.protocol import Block, Engine, Reply, Request, Schema
from habitat.money.budget import GaveUp
from habitat.money.ledger import dollars
from habitat.money.meter import CallAccount, CallFailed, Unavailable
from habitat.prompts import Prompt
from habitat.settings.load import Config
from habitat.settings.models import ModelConfig
from habitat.store.state import EVERYONE, draw
from habitat.text import clip, estimate_tokens, quote
from society.lab.analyses import play
from society.lab.analyses.play import ACTIVITIES, SIGNATURES, Bout, Label, Score
from society.lab.analyses.scope import AnalysisScope
from society.lab.feature import LABELS
from society.lab.statistics.phrases import count
from society.models.engines import open_engines
from society.runtime.side_budget import SideBooks, SideBudget, side_meter

PURPOSE = "label"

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


async def label(
    subjects: Sequence[Subject], model: str | None, cap: int, most: int, tell: Callable[[str], None]
) -> str | None:
    """Label a fair sample of `most` bouts. Returns why it stopped short, if it did."""
    config = homes.load_config(subjects[0].home)
    name = model or config.file.society.model
    recording.refuse_calls(subjects[0].home, [name])
    chosen, keys, wall = _model(config, name), homes.find_secrets(config), RealClock()
    async with AsyncExitStack() as stack:
        wanted = {name: chosen.rooted(subjects[0].home)}
        engine = (await stack.enter_async_context(open_engines(wanted, keys, wall)))[name]
        if not (tasks := list(_tasks(subjects, engine, most))):
            tell(f"There is nothing new for {name} to label.")
            return None
        tell(_forecast(tasks, engine, cap, wall.now()))
        account = CallAccount(PURPOSE, engine, cap=cap)
        done, stopped = await _work_through(tasks, account, config)
    spent = dollars(account.real_spent * engine.paid)
    tell(f"Labelled {done:,} of {len(tasks):,}, for {spent} of real money.")
    return stopped


async def _work_through(
    tasks: Sequence[_Task], account: CallAccount, config: Config
) -> tuple[int, str | None]:
    """The tab holds one cap over all homes, and each call is also under its own home's."""
    done, failures, problem = 0, 0, None
    budgets = {
        task.home: SideBudget(task.home, task.config, PURPOSE, has_own_cap=account.cap is not None)
        for task in tasks
    }
    meters = {home: side_meter(SideBooks(home), config, budget) for home, budget in budgets.items()}
    for task in tasks:
        account.agent = task.bout.agent
        try:
            reading = (await meters[task.home].call(account, task.request, _read)).value
        except Unavailable as obstacle:
            return done, str(obstacle)
        except CallFailed as failure:
            if failure.outcome is GaveUp.OVER_WAKE_CAP:
                return done, f"Another call might pass --cap, which is {dollars(account.cap or 0)}."
            failures, problem = failures + 1, f"The model gave no usable label ({failure})"
            if failures == _FAILURES_IN_A_ROW:
                break
        else:
            about = {**task.bout._asdict(), "digest": task.digest, "model": account.engine.name}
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
            for bout in play.bouts(AnalysisScope.of(db, config_file.load(home), since=since)):
                drawn.append((draw(place, bout.agent, bout.start), place, bout))
    drawn, tasks = sorted(drawn)[:most], {}
    for place, (home, since) in enumerate(subjects):
        with homes.snapshot(home) as db:
            scope = AnalysisScope.of(db, config_file.load(home), since=since)
            kept = {(e.bout, e.digest) for e in play.stored_labels(home) if e.model == engine.name}
            for key in (key for key in drawn if key[1] == place):
                record = play.record_of(scope, bout := key[2])
                if record and (bout, digest := play.digest_of(record)) not in kept:
                    request = _request(scope, bout, record, engine)
                    tasks[key] = _Task(home, scope.config, bout, digest, request)
        if not os.access(home, os.W_OK):
            raise Failure(f"Labels could not be kept, since {home} cannot be written.")
    return (tasks[key] for key in sorted(tasks))


def _request(scope: AnalysisScope, bout: Bout, record: Sequence[str], engine: Engine) -> Request:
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


def _forecast(tasks: Sequence[_Task], engine: Engine, cap: int, now: Instant) -> str:
    """Raises BadInput if the cap would not do."""
    what = f"{count(len(tasks), 'bout')} to label with {engine.name}"
    if not engine.paid:
        return f"{what}, which costs nothing."
    price = engine.price_at(now)
    sizes = (estimate_tokens(task.request.system + task.request.opening) for task in tasks)
    likely = sum(price.cost_micro_usd(Usage(size, _REPLY_TOKENS)) for size in sizes)
    told = f"{what} will cost about {dollars(likely)}, or more if it thinks at length"
    if likely > cap:
        raise BadInput(
            f"{told}. That is over --cap, which is {dollars(cap)}, so nothing was spent. "
            "Raise --cap, or lower --bouts."
        )
    return f"{told}. The cap is {dollars(cap)}."


def _read(reply: Reply) -> _Reading:
    reading = replies.parse(_Reading, reply)
    if reading.activity not in ACTIVITIES:
        raise replies.InvalidReply("The activity is not on the list.")
    return reading


def _keep(home: Path, label: Label) -> None:
    with (home / LABELS).open("ab+") as file:
        file.seek(max(file.tell() - 1, 0))
        was_cut_short = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * was_cut_short + label.model_dump_json().encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())
