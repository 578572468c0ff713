"""One wake, from top to bottom, whichever mind does the thinking.

All that a wake stages commits together or not at all. What it is shown comes from the list of
sections, and what it can do from the list of tools: a new feature leaves this file alone.
"""

from typing import Protocol

from actors.time import Duration
from habitat.agent import metabolism, outages, windows
from habitat.agent.context import MIND, Agent
from habitat.agent.draft import Draft
from habitat.agent.support import ask_senses, tell_followers
from habitat.model.protocol import Fault
from habitat.money.budget import GaveUp
from habitat.money.meter import CallFailed, TooPoor, Unavailable
from habitat.records import actions, events, pulses
from habitat.records.life import RHYTHM, Rhythm
from habitat.store.db import Txn
from habitat.wake.kit import Kit

_FAILURES_BEFORE_AN_ALERT = 3
_MOST_SQUEEZES = 4


class WakeFailed(Exception):
    """The mind came to nothing, though no call of a model is to blame."""

    def __init__(self, outcome: str, detail: str) -> None:
        super().__init__(detail)
        self.outcome = outcome
        self.detail = detail


class Thinker(Protocol):
    agent: Agent

    async def think(self, draft: Draft) -> str:
        """Fill the draft, and return the outcome. Raises WakeFailed, or what a call raises."""

    def rest(self, rhythm: Rhythm) -> tuple[Duration, str]:
        """How long until the next wake, and what that will be put down to."""


async def wake(mind: Thinker, trigger: str) -> None:
    agent, store = mind.agent, mind.agent.store
    agent.society.files.take_edits_for_a_wake(agent.name)
    await ask_senses(agent)

    account = agent.account()
    account.cap = agent.settings.budget.wake_cap
    account.wake = store.transact(actions.begin_wake, agent.name, trigger)
    agent.society.budget.tighten(account)
    draft = Draft(agent, account.wake, trigger, account)
    try:
        outcome = await mind.think(draft)
    except TooPoor as poor:
        if outage := outages.behind_fallback(
            agent, account.engine
        ):  # It must not die of a fallback's price.
            _pause(mind, draft, outage)
        else:
            store.transact(_fail, mind, draft, "too_poor", str(poor))
            if not draft.call:
                store.transact(metabolism.starve, agent, poor.needed)
    except Unavailable as obstacle:
        _pause(mind, draft, obstacle)
    except (CallFailed, WakeFailed) as failure:
        store.transact(_fail, mind, draft, failure.outcome, failure.detail)
    else:
        _finish(mind, draft, outcome)
    # They refer to the draft, which would else stay in memory until the collector next runs.
    draft.effects, draft.records = [], []
    tell_followers(agent)


def _pause(mind: Thinker, draft: Draft, obstacle: Unavailable) -> None:
    """The wake is still due, unless it has cost something, which must not recur at each probe."""
    if draft.call:
        draft.agent.store.transact(_fail, mind, draft, "paused", str(obstacle))
    else:
        draft.agent.store.transact(_close, mind, draft, "paused")
    outages.block(draft.agent, obstacle)


def _finish(mind: Thinker, draft: Draft, outcome: str) -> None:
    """What follows a wake shares its transaction, but cannot take a paid wake down with it."""
    store, has_committed = draft.agent.store, False

    def commit_and_follow(txn: Txn) -> None:
        nonlocal has_committed
        _commit(txn, mind, draft, outcome)
        has_committed = True
        for follow in Kit.of(draft).after_wakes:
            follow(txn, draft)

    try:
        store.transact(commit_and_follow)
    except Exception:
        if has_committed:
            store.transact(_commit, mind, draft, outcome)
        raise


def _commit(txn: Txn, mind: Thinker, draft: Draft, outcome: str) -> None:
    for effect in draft.effects:
        effect(txn)
    name, rhythm = draft.agent.name, RHYTHM.get(txn, draft.agent.name)
    events.end_incident(txn, f"failing/{name}", f"{name}'s wakes finish again.", name)
    once = draft.ending.once if draft.ending else None
    _sleep(txn, mind, draft, rhythm._replace(wakes=rhythm.wakes + 1, failures=0), once)
    _close(txn, mind, draft, outcome, is_finished=True)


def _fail(txn: Txn, mind: Thinker, draft: Draft, outcome: str, detail: str) -> None:
    """Nothing that was staged is written, and what was shown stays unread."""
    name, rhythm = draft.agent.name, RHYTHM.get(txn, draft.agent.name)
    _close(txn, mind, draft, outcome)
    # A prompt may be what times out, and the next must shrink without needing a call to succeed.
    squeezes = outcome in (Fault.TOO_LONG, GaveUp.UNANSWERED) and rhythm.squeeze < _MOST_SQUEEZES
    RHYTHM.set(txn, name, rhythm := rhythm._replace(squeeze=rhythm.squeeze + squeezes))
    if squeezes:
        events.record(txn, "squeeze", f"{name}'s prompts are halved after this: {detail}", name)
    if squeezes and outcome == Fault.TOO_LONG and not draft.call:
        return  # It cost nothing, and the wake is still due.
    if rhythm.failures + 1 >= _FAILURES_BEFORE_AN_ALERT:
        how = "" if outcome == actions.FAILED else f" The last: {outcome}."
        told = f"{name}'s last {rhythm.failures + 1} wakes failed.{how} {detail}"
        events.alert_once(txn, f"failing/{name}", told, name)
    _sleep(txn, mind, draft, rhythm._replace(failures=rhythm.failures + 1))


def _sleep(
    txn: Txn, mind: Thinker, draft: Draft, rhythm: Rhythm, once: Duration | None = None
) -> None:
    rest, trigger = mind.rest(rhythm)
    rhythm = rhythm._replace(
        trigger=trigger, last_wake=txn.time, last_cost=draft.account.spent, once=once or 0
    )
    RHYTHM.set(txn, draft.agent.name, windows.asleep(draft, rhythm, once or rest, txn.time))


def _close(txn: Txn, mind: Thinker, draft: Draft, outcome: str, is_finished: bool = False) -> None:
    for record in draft.records:
        record(txn, is_finished)
    actions.end_wake(txn, draft.id, outcome, draft.account.spent)
    pulses.beat(txn, draft.agent.name, MIND, f"{draft.trigger}: {outcome}")
