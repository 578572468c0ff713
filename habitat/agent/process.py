"""The runner that support processes share: find new input, ask, check the answer, commit."""

from dataclasses import replace
from functools import partial
from typing import Protocol, TypeVar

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


class Process(Protocol[Work, Result]):
    def find(self, db: Db, engine: Engine) -> Work | None:
        """A batch of new input that fits the engine's `prompt_tokens`, if there is any."""

    def request(self, db: Db, work: Work, engine: Engine) -> Request: ...

    def check(self, work: Work, reply: Reply) -> Result:
        """Raises InvalidReply."""

    def commit(self, txn: Txn, work: Work, result: Result, call: int) -> None:
        """Store the result and move the cursor."""

    def give_up(self, txn: Txn, work: Work, why: str) -> None:
        """No usable answer came, or the agent cannot pay for one."""


async def run_once(
    process: Process[Work, Result],
    store: Store,
    meter: Meter,
    account: CallAccount,
    attempts: int = ATTEMPTS,
) -> str:
    """Returns a few words for the pulse. Raises Unavailable, and then the input still waits."""
    engine, correction, why, purpose = account.engine, "", "", ""
    work = None
    for _ in range(attempts):
        if (work := process.find(store, engine)) is None:
            return "nothing new"
        request = process.request(store, work, engine)
        purpose = request.purpose
        if correction:
            request = replace(request, fresh=(*request.fresh, Block("correction", (correction,))))
        try:
            answer = await meter.call(account, request, partial(process.check, work))
        except TooPoor as poor:
            why = str(poor)
            break
        except SwitchedOff as off:
            if account.fallback is not None:
                account = replace(account, engine=account.fallback, fallback=None)
                return await run_once(process, store, meter, account, attempts)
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
            store.transact(process.commit, work, answer.value, answer.call)
            if _FAILURES.get(store, f"{account.agent}/{purpose}"):
                store.transact(_note_success, account.agent, purpose)
            return "done"
    if work is not None:
        store.transact(process.give_up, work, why)
        store.transact(_note_failure, account.agent, purpose, why)
    return f"gave up: {why}"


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
