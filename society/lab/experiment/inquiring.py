"""Putting an experiment's questions to its finished runs, and labelling them by its codebooks.

It comes after the runs, and keeps all in their homes. So a new question or a mended codebook costs
no run a second time, and nothing that is asked can reach a life.
"""

import itertools
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import anyio

from actors.real_clock import RealClock, system_time
from actors.time import MILLISECOND, Instant
from habitat.errors import Failure
from habitat.home import homes
from habitat.model.protocol import Fault, Request
from habitat.money.budget import Attempt, Budget, CallAccount, CapReached, Unavailable
from habitat.terminal import warn
from society.lab import calling, lines
from society.lab.ask import planned, questions
from society.lab.ask.interviews import Interviewer, Round
from society.lab.ask.planned import KeptAnswer
from society.lab.calling import Purse
from society.lab.code import codebook
from society.lab.code.codebook import Codebook
from society.lab.code.coding import Coder
from society.lab.experiment import instruments, outcomes, results, scoring
from society.lab.experiment.budget import ExperimentBudget
from society.lab.experiment.instruments import ASKED, Reading
from society.lab.experiment.messages import Refusal
from society.lab.experiment.plan import ExperimentPlan
from society.lab.experiment.progress import Countdown, Load, Progress, Publisher
from society.lab.experiment.results import Results, Run
from society.lab.experiment.scoring import OwnOutcome
from society.lab.experiment.seats import uses_local
from society.lab.experiment.throttle import Lane, Throttle, Throttles, is_busy
from society.lab.statistics.phrases import count

_LOOK_EVERY = 20 * MILLISECOND
_MOST_AT_ONCE = 32
_MOST_UNLABELLED = 0.1
"""A model may refuse a few records. Without more than this share, a run's outcome would mislead."""


@dataclass(frozen=True)
class AfterARun:
    """A Budget for calls about a run, under its experiment's cap."""

    books: Callable[[], ExperimentBudget]
    """Asked only for a paid call."""
    run: str
    process: str
    has_own_cap: bool = False

    async def reserve(self, account: CallAccount, request: Request, worst: int) -> int | None:
        if not (account.engine.paid and worst):
            return 0
        try:
            books = self.books()
        except Failure as busy:
            raise Unavailable(str(busy), None) from None
        if books.cap is None and not self.has_own_cap:
            raise CapReached("Nothing paid runs without a cap. Give --cap.", None)
        if isinstance(granted := books.reserve(self.run, self.process, worst), Refusal):
            raise CapReached(f"{granted.why} Raise it: society experiment FILE --cap USD", None)
        return granted

    def settle(self, call: int, attempt: Attempt) -> None:
        if call:
            self.books().settle(call, attempt.bill.micro_usd, None)


class _InTurn:
    """A Budget that is within another, and within the limits that all runs share."""

    def __init__(self, within: Budget, throttles: Throttles, waiting: Counter[str]) -> None:
        self._within, self._throttles, self._waiting = within, throttles, waiting
        self._open: dict[int, tuple[int, Throttle | None, Instant, int]] = {}
        self._numbers = itertools.count(1)

    async def reserve(self, account: CallAccount, request: Request, worst: int) -> int | None:
        throttle = None
        if lane := Lane.of(account.engine):
            throttle = self._throttles.of(lane)
            self._waiting[lane.provider] += 1
            try:
                while not throttle.is_open(system_time()):
                    await RealClock().sleep(_LOOK_EVERY)
            finally:
                self._waiting[lane.provider] -= 1
        if (call := await self._within.reserve(account, request, worst)) is None:
            return None
        now = system_time()
        place = throttle.enter(now) if throttle else 0
        self._open[number := next(self._numbers)] = call, throttle, now, place
        return number

    def settle(self, call: int, attempt: Attempt) -> None:
        inner, throttle, began, place = self._open.pop(call)
        self._within.settle(inner, attempt)
        if throttle is not None:
            if attempt.reply is not None:
                throttle.answered(system_time(), began, place)
            elif attempt.error is not None and is_busy(attempt.error):
                throttle.refused(system_time(), began, attempt.error.retry_after)
            elif attempt.outcome == Fault.UNKNOWN:
                throttle.lost(place)
            throttle.leave()


def unasked(plan: ExperimentPlan, folder: Path) -> dict[str, set[str]]:
    """Return, for each finished run, its ASKED and its codebooks' files that may lack something."""
    found = results.load(folder)
    wanted, stored = plan.design.own_outcomes, found.own_outcomes
    readings = instruments.readings(plan.design).items()
    needs = {outcomes.column(name): each.codebook for name, each in readings if each.codebook}
    needs |= {ASKED: ASKED} if ASKED in wanted else {}
    return {
        run.id: {
            need
            for name, need in needs.items()
            if name not in run.scores or stored.get(name) != wanted[name]
        }
        for run in instruments.studied(found)
    }


def complete(
    plan: ExperimentPlan,
    books: ExperimentBudget,
    throttles: Throttles,
    show: Callable[[Progress], None] | None = None,
) -> None:
    """Ask and label what is lacking, and store the outcomes that rest on it.

    A run for which that cannot be done has failed, until a later call does it.
    """
    found = results.load(books.folder)
    config = plan.conditions[0].config
    labellers = (config.model(book.model or "") for book in found.codebooks.values())
    has_local = uses_local(plan) or any(model.provider == "local" for model in labellers)
    inquirer = _Inquirer(found, books, throttles, has_local)
    wanted = {run.id: inquirer.outcomes(run) for run in instruments.studied(found)}
    due = [r for r in found.runs if any(o.name not in r.scores for o in wanted.get(r.id, ()))]
    if due:
        warn(f"Asking and labelling in {count(len(due), 'run')}…")
        calling.run(inquirer.work_through, due, show)


@dataclass
class _Inquirer:
    design: Results
    books: ExperimentBudget
    throttles: Throttles
    has_local: bool
    _problems: dict[tuple[str, str], Exception] = field(default_factory=dict)
    """By the run, and its questions or a codebook."""
    _outage: Unavailable | None = None
    _waiting: Counter[str] = field(default_factory=Counter)
    _under_way: set[str] = field(default_factory=set)

    async def work_through(
        self, runs: Sequence[Run], show: Callable[[Progress], None] | None
    ) -> None:
        wall, books, due = RealClock(), self.books, deque(runs)
        publisher, countdown = Publisher(books.folder), Countdown(wall.now())
        async with anyio.create_task_group() as tasks:
            while due or self._under_way:
                loads = [each.load(self._waiting[name]) for name, each in self.throttles.items()]
                if due and self._has_room(loads):
                    self._under_way.add(due[0].id)
                    tasks.start_soon(self._inquire, due.popleft())
                now, left = wall.now(), len(due) + len(self._under_way)
                progress = Progress(
                    *(now, "asking", len(runs), len(runs) - left),
                    running=dict.fromkeys(self._under_way, 0.0),
                    loads=tuple(loads),
                    spent_micro_usd=books.spent,
                    held_micro_usd=books.held,
                    cap_micro_usd=books.cap,
                    time_left=countdown.time_left(now, left),
                )
                publisher.publish(progress)
                if show is not None:
                    show(progress)
                await wall.sleep(_LOOK_EVERY)

    def _has_room(self, loads: Sequence[Load]) -> bool:
        """Runs overlap only once there is a server to wait for, and never on the embedded model."""
        if not self._under_way:
            return True
        most = min(sum(load.limit for load in loads), _MOST_AT_ONCE)
        is_full = self.has_local or any(load.waiting for load in loads)
        return len(self._under_way) < most and not is_full

    async def _inquire(self, run: Run) -> None:
        assert run.home is not None
        wanted = self.outcomes(run)
        readings = instruments.readings(self.design).items()
        lacking = [each for name, each in readings if outcomes.column(name) not in run.scores]
        needed = [None] * (ASKED in self.design.own_outcomes and ASKED not in run.scores)
        for file in dict.fromkeys([*needed, *(each.codebook for each in lacking)]):
            try:
                if self._outage is not None:  # It would be waited out again for every run.
                    raise Failure(str(self._outage))
                if file is None:
                    await self._ask(run, run.home)
                else:
                    await self._label(run, run.home, self.design.codebooks[file])
            except Exception as error:
                while isinstance(error, ExceptionGroup):
                    error = error.exceptions[0]
                self._problems[run.id, file or ASKED] = error
        scoring.score(self.books.folder, run, wanted, lambda home: home)
        self._under_way.remove(run.id)

    def outcomes(self, run: Run) -> list[OwnOutcome]:
        digests = self.design.own_outcomes
        asked = (
            [OwnOutcome(ASKED, digests[ASKED], partial(self._read, run, None))]
            if ASKED in digests
            else []
        )
        return asked + [
            OwnOutcome(outcomes.column(name), each.digest, partial(self._read, run, each))
            for name, each in instruments.readings(self.design).items()
        ]

    def _read(self, run: Run, reading: Reading | None, home: object) -> float | None:
        if problem := self._problems.get((run.id, (reading and reading.codebook) or ASKED)):
            raise problem
        return reading.of(run) if reading else None

    def _budget(self, run: Run, purpose: str) -> Budget:
        return _InTurn(
            AfterARun(lambda: self.books, run.id, purpose), self.throttles, self._waiting
        )

    async def _ask(self, run: Run, home: Path) -> None:
        config = homes.load_config(home, runs_plugins=True)
        budget = self._budget(run, questions.PURPOSE)
        interviewer = Interviewer(home, config, budget, Purse())
        for at in dict.fromkeys(at for each in self.design.questions for at in each.at):
            time = _time_of(run, home, at)
            if time is not None and not (run.outcome.began or 0) <= time <= (
                run.outcome.ended or 0
            ):
                continue  # It is in another stage, or the run ended early.
            asked = [each for each in self.design.questions if at in each.at]
            rounds = [Round(q, instruments.whom(home, q), planned.kept(home, q, at)) for q in asked]
            heard = await interviewer.ask(rounds, time)
            replies = (
                KeptAnswer(**answer.model_dump(), question=question.digest, at=at)
                for question, answers in zip(asked, heard.answers, strict=True)
                for answer in answers
                if answer.has_reply
            )
            lines.add(home / questions.ANSWERS, replies)
            self._stop_at(heard.obstacle)
            if lost := [a for answers in heard.answers for a in answers if not a.has_reply]:
                raise Failure(f"{lost[0].agent} could not be asked at {at}. {lost[0].problem}")

    async def _label(self, run: Run, home: Path, book: Codebook) -> None:
        budget = self._budget(run, codebook.PURPOSE)
        records = instruments.labels_of(run, book).items
        coded = await Coder(home, {home: budget}, Purse()).code(book, records)
        self._stop_at(coded.obstacle)
        if coded.unlabelled > _MOST_UNLABELLED * len(records):
            raise Failure(
                f"{coded.unlabelled:,} of {len(records):,} records have no labels. {coded.stopped}"
            )

    def _stop_at(self, obstacle: Unavailable | None) -> None:
        if obstacle is not None:
            self._outage = obstacle if obstacle.outage else None
            raise Failure(str(obstacle))


def _time_of(run: Run, home: Path, at: str) -> Instant | None:
    """None for the end, which is the home as the run left it."""
    if at == planned.END:
        return None
    if (offset := planned.offset_of(at)) is None:
        return instruments.start_of(home)
    return (run.outcome.began or 0) - run.begins + offset
