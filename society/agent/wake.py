"""One wake, from top to bottom.

What it is shown comes from the list of sections, and what it can do from the list of tools: a new
capability adds to those, and leaves this file alone.
"""

from functools import partial

from habitat import actions, events, journal, percepts, pulses
from habitat.life import LIFE, RHYTHM, Rhythm
from habitat.meter import UNANSWERED, CallFailed, TooPoor, Unavailable
from habitat.model import Fault, Stop, Turn
from habitat.store import Txn
from society.agent import dispatch, gathering, request
from society.agent.draft import Draft, Ending
from society.context import MIND, Agent
from society.support import metabolism
from society.support.base import ask_senses, tell_followers

_FAILURES_BEFORE_AN_ALERT = 3
_MOST_SQUEEZES = 4
_WAKES_BEFORE_EASING = 20


async def wake(agent: Agent, trigger: str) -> None:
    store = agent.store
    agent.society.files.take_edits(agent.name)
    await ask_senses(agent)

    tab = agent.tab()
    tab.cap = agent.settings.budget.wake_cap
    tab.wake = store.transact(actions.begin_wake, agent.name, trigger)
    draft = Draft(agent, tab.wake, trigger, tab)
    try:
        ending = await _think(draft)
    except TooPoor as poor:
        if outage := agent.outage_behind(tab.engine):  # It must not die of a fallback's price.
            _pause(draft, outage)
        else:
            store.transact(_fail, draft, "too_poor", str(poor))
            if not draft.call:
                store.transact(metabolism.starve, agent, poor.needed)
    except Unavailable as obstacle:
        _pause(draft, obstacle)
    except CallFailed as failure:
        store.transact(_fail, draft, failure.outcome, failure.detail)
    else:
        store.transact(_commit, draft, ending)
    tell_followers(agent)


async def _think(draft: Draft) -> Ending:
    """Ask the spine question, then run what the model calls, until it sleeps."""
    agent = draft.agent
    first = request.opening(draft, await gathering.gather(draft), tools := dispatch.offered(draft))
    asking = first
    turns: list[Turn] = []
    was_refused = False
    while True:
        is_last = (
            len(turns) + 1 >= agent.settings.wake.steps
            or not request.can_afford_another(draft, asking)
            or LIFE.get(agent.store, agent.name).paused
        )
        if is_last:
            asking = request.closing_only(asking)
            tools = {spec.name: tools[spec.name] for spec in asking.tools}
        try:
            answer = await agent.society.meter.call(
                draft.tab, asking, partial(dispatch.plan, tools)
            )
        except CallFailed as failure:
            if failure.outcome != Stop.INVALID or failure.reply is None:
                raise
            draft.call = failure.call
            turns.append(dispatch.refuse(draft, tools, failure.reply, failure.detail))
            if is_last or was_refused:
                raise
            was_refused = True
        else:
            was_refused = False
            draft.call = answer.call
            turns.append(await dispatch.run(draft, answer.reply, answer.value))
            if draft.ending is not None:
                return draft.ending
            if is_last:
                raise CallFailed(Stop.INVALID, turns[-1].results[0].text)
        asking = request.continued(draft, first, turns, tools := dispatch.offered(draft))


def _pause(draft: Draft, obstacle: Unavailable) -> None:
    """The wake is still due, unless it has cost something, which must not recur at each probe."""
    if draft.call:
        draft.agent.store.transact(_fail, draft, "paused", str(obstacle))
    else:
        draft.agent.store.transact(_close, draft, "paused")
    draft.agent.block(obstacle)


def _commit(txn: Txn, draft: Draft, ending: Ending) -> None:
    name, rhythm = draft.agent.name, RHYTHM.get(txn, draft.agent.name)
    for effect in draft.effects:
        effect(txn)
    journal.append(txn, name, ending.journal, draft.trigger, [draft.call_source, *draft.sources])
    eases = rhythm.squeeze > 0 and rhythm.wakes % _WAKES_BEFORE_EASING == _WAKES_BEFORE_EASING - 1
    changed = rhythm._replace(
        interval=ending.interval or rhythm.interval,
        wakes=rhythm.wakes + 1,
        failures=0,
        squeeze=rhythm.squeeze - eases,
    )
    events.end_incident(txn, f"failing/{name}", f"{name}'s wakes finish again.", name)
    _sleep(txn, draft, changed)
    _close(txn, draft, actions.OK)


def _fail(txn: Txn, draft: Draft, outcome: str, detail: str) -> None:
    """Nothing that was staged is written, and what was shown stays unread."""
    name, rhythm = draft.agent.name, RHYTHM.get(txn, draft.agent.name)
    _close(txn, draft, outcome)
    # A prompt may be what times out, and the next must shrink without needing a call to succeed.
    squeezes = outcome in (Fault.TOO_LONG, UNANSWERED) and rhythm.squeeze < _MOST_SQUEEZES
    RHYTHM.set(txn, name, rhythm := rhythm._replace(squeeze=rhythm.squeeze + squeezes))
    if squeezes:
        events.record(txn, "squeeze", f"{name}'s prompts are halved after this: {detail}", name)
    if squeezes and outcome == Fault.TOO_LONG and not draft.call:
        return  # It cost nothing, and the wake is still due.
    if draft.tab.spent:
        why = "its reply ran too long" if outcome == Stop.CUT else f"it ended as {outcome}"
        percepts.notify(txn, name, f"Nothing of your last wake was kept: {why}.")
    if rhythm.failures + 1 >= _FAILURES_BEFORE_AN_ALERT:
        told = f"{name}'s last {rhythm.failures + 1} wakes failed. The last: {outcome}. {detail}"
        events.alert_once(txn, f"failing/{name}", told, name)
    _sleep(txn, draft, rhythm._replace(failures=rhythm.failures + 1))


def _sleep(txn: Txn, draft: Draft, rhythm: Rhythm) -> None:
    asleep = rhythm._replace(
        next_wake=txn.time + draft.agent.settings.bounded(rhythm.interval),
        trigger="heartbeat",
        last_wake=txn.time,
        last_cost=draft.tab.spent,
    )
    RHYTHM.set(txn, draft.agent.name, asleep)


def _close(txn: Txn, draft: Draft, outcome: str) -> None:
    for record in draft.records:
        record(txn, outcome == actions.OK)
    actions.end_wake(txn, draft.id, outcome, draft.tab.spent)
    pulses.beat(txn, draft.agent.name, MIND, f"{draft.trigger}: {outcome}")
