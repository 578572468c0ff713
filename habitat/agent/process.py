"""One question to a model outside a wake: find the input, ask, and check the answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Generic, TypeVar, cast

from habitat.model.protocol import Block, Engine, Fault, Reply, Request, Stop
from habitat.money.budget import CallAccount, CallFailed, SwitchedOff, TooPoor
from habitat.money.meter import Meter
from habitat.records import distrust, events
from habitat.store.db import Db, Txn
from habitat.store.state import Slot
from habitat.store.writer import Store

Work = TypeVar("Work")
Result = TypeVar("Result")

ATTEMPTS = 2
_FAILURES_BEFORE_AN_ALERT = 3
_FAILURES = Slot[int]("process failures", int, 0)


class Question(ABC, Generic[Work, Result]):
    @abstractmethod
    def find(self, db: Db, engine: Engine) -> Work | None:
        """Return a batch of new input that fits the engine's `prompt_tokens`, if there is any."""

    @abstractmethod
    def request(self, db: Db, work: Work, engine: Engine) -> Request: ...

    @abstractmethod
    def check(self, work: Work, reply: Reply) -> Result:
        """Return what the reply says, or raise InvalidReply."""


class Process(Question[Work, Result]):
    """A question together with what is stored of its answer. `JobRun.process` runs one."""

    skip_event: ClassVar[str] = "job skipped"
    """The kind of the event that says that no usable answer came."""

    @abstractmethod
    def commit(self, txn: Txn, work: Work, result: Result, call: int) -> None: ...

    def advance(self, txn: Txn, work: Work) -> None:
        """Move past this input, answered or not. Without this, unanswered input is found again."""

    def do_without(self, txn: Txn, work: Work, why: str) -> None:
        """Store what is still of use when no usable answer came."""


@dataclass(frozen=True)
class Answered(Generic[Work, Result]):
    work: Work
    result: Result
    call: int


class NoAnswer(Exception):
    """No usable answer came, or the agent cannot pay for one. The message says why."""

    def __init__(self, why: str, purpose: str, work: object) -> None:
        super().__init__(why)
        self.purpose = purpose
        self.work = work


async def ask(
    question: Question[Work, Result], store: Store, meter: Meter, account: CallAccount
) -> Answered[Work, Result] | None:
    """Return the checked answer, or None if there is no new input.

    Raises NoAnswer, or Unavailable if the model cannot be called now.
    """
    engine, correction, why, purpose = account.engine, "", "", ""
    for _ in range(ATTEMPTS):
        if (work := question.find(store, engine)) is None:
            return None
        request = question.request(store, work, engine)
        purpose = request.purpose
        if correction:
            request = replace(request, fresh=(*request.fresh, Block("correction", (correction,))))
        try:
            answer = await meter.call(account, request, partial(question.check, work))
        except TooPoor as poor:
            why = str(poor)
            break
        except SwitchedOff as off:
            if account.fallback is not None:
                account = replace(account, engine=account.fallback, fallback=None)
                return await ask(question, store, meter, account)
            if not off.was_sent:
                raise
            why = str(off)  # This very input may be the cause, so it must not wait for ever.
            break
        except CallFailed as failure:
            why = str(failure)
            if failure.outcome is Fault.TOO_LONG:
                engine = replace(engine, prompt_tokens=engine.prompt_tokens // 2)
            elif failure.outcome is Stop.INVALID:
                correction = f"An earlier answer was refused. {failure.detail}"
            elif failure.outcome in (Stop.CUT, Fault.REJECTED):  # The meter has tried what helps.
                break
        else:
            if distrust.latest_stranger(store):
                store.transact(distrust.expose_process, account.agent, answer.call, work)
            if _FAILURES.get(store, f"{account.agent}/{purpose}"):
                store.transact(_note_success, account.agent, purpose)
            return Answered(work, answer.value, answer.call)
    store.transact(_note_failure, account.agent, purpose, why)
    raise NoAnswer(why, purpose, work)


async def run_once(
    process: Process[Work, Result],
    store: Store,
    meter: Meter,
    account: CallAccount,
    with_commit: Callable[[Txn], None] = lambda _: None,
) -> str:
    """Ask, and store what comes of it in one transaction. Return words for the pulse.

    Raises Unavailable, and then the input still waits.
    """

    def skip(txn: Txn, failure: NoAnswer) -> str:
        process.advance(txn, cast(Work, failure.work))
        process.do_without(txn, cast(Work, failure.work), str(failure))
        with_commit(txn)
        return record_skip(txn, account.agent, failure, process.skip_event)

    def commit(txn: Txn, answered: Answered[Work, Result]) -> str:
        process.advance(txn, answered.work)
        process.commit(txn, answered.work, answered.result, answered.call)
        with_commit(txn)
        return "done"

    try:
        answered = await ask(process, store, meter, account)
    except NoAnswer as failure:
        return store.transact(skip, failure)
    return "nothing new" if answered is None else store.transact(commit, answered)


def record_skip(txn: Txn, agent: str, failure: NoAnswer, kind: str = Process.skip_event) -> str:
    """Log that no usable answer came. Return words for the pulse."""
    events.record(txn, kind, f"{agent}'s {failure.purpose} process gave up: {failure}", agent)
    return f"gave up: {failure}"


def _note_failure(txn: Txn, agent: str, purpose: str, why: str) -> None:
    key = f"{agent}/{purpose}"
    _FAILURES.set(txn, key, failures := _FAILURES.get(txn, key) + 1)
    if failures >= _FAILURES_BEFORE_AN_ALERT:
        told = f"{agent}'s {purpose} process has failed {failures} times in a row. The last: {why}"
        events.alert_once(txn, f"failing/{key}", told, agent)


def _note_success(txn: Txn, agent: str, purpose: str) -> None:
    key = f"{agent}/{purpose}"
    _FAILURES.set(txn, key, 0)
    events.end_incident(txn, f"failing/{key}", f"{agent}'s {purpose} process works again.", agent)
