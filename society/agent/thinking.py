"""How the usual mind thinks: it is asked its spine question, and calls tools until it sleeps."""

from collections.abc import Sequence
from functools import partial

from habitat import actions, journal, percepts
from habitat.life import LIFE, RHYTHM
from habitat.meter import CallFailed, TooPoor, Unavailable
from habitat.model import Reply, Stop, Turn
from habitat.store import Txn
from society.agent import dispatch, gathering, planning, request
from society.agent.draft import Draft, Ending
from society.agent.planning import Plan

_WAKES_BEFORE_EASING = 20


async def think(draft: Draft) -> str:
    try:
        ending = await _converse(draft)
    except (TooPoor, Unavailable, CallFailed) as failure:
        if draft.kept:  # It has said how it would end, so what it paid for need not be lost.
            plan = planning.plan(draft, dispatch.offered(draft), Reply())
            await dispatch.run(draft, plan, is_last=True)
        if draft.ending is None:
            draft.records.append(partial(_tell_of_loss, draft, failure))
            raise
        ending = draft.ending
    draft.effects.append(partial(_write, draft, ending))
    return actions.OK


async def _converse(draft: Draft) -> Ending:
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
                draft.tab, asking, partial(planning.plan, draft, tools)
            )
        except CallFailed as failure:
            if failure.outcome != Stop.INVALID or failure.reply is None:
                raise
            draft.call = failure.call
            turns.append(await dispatch.refuse(draft, tools, failure.reply, failure.detail))
            if is_last or was_refused:
                raise
            was_refused = True
        else:
            was_refused = False
            draft.call, plan = answer.call, answer.value
            if draft.kept and _repeats_its_slip(plan, turns):
                plan, is_last = plan.without_acts(), True
            turns.append(await dispatch.run(draft, plan, is_last=is_last))
            if draft.ending is not None:
                return draft.ending
            if is_last:
                raise CallFailed(Stop.INVALID, "Its last step did not end the wake.")
        asking = request.continued(draft, first, turns, tools := dispatch.offered(draft))


def _repeats_its_slip(plan: Plan, turns: Sequence[Turn]) -> bool:
    """Then asking again will not help, and its valid calls have been run already."""
    now, before = ([(c.name, c.arguments) for c in r.calls] for r in (plan.reply, turns[-1].reply))
    return now == before and any(isinstance(step, planning.Slip) for step in plan.steps)


def _write(draft: Draft, ending: Ending, txn: Txn) -> None:
    name, rhythm = draft.agent.name, RHYTHM.get(txn, draft.agent.name)
    journal.append(txn, name, ending.journal, draft.trigger, [draft.call_source, *draft.sources])
    eases = rhythm.squeeze > 0 and rhythm.wakes % _WAKES_BEFORE_EASING == _WAKES_BEFORE_EASING - 1
    interval = ending.interval or rhythm.interval
    if eases or interval != rhythm.interval:
        RHYTHM.set(txn, name, rhythm._replace(interval=interval, squeeze=rhythm.squeeze - eases))


def _tell_of_loss(draft: Draft, failure: Exception, txn: Txn, _finished: bool) -> None:
    match failure:
        case CallFailed(outcome=Stop.CUT):
            why = "its reply ran too long"
        case CallFailed():
            why = f"it ended as {failure.outcome}"
        case TooPoor():
            why = "you could not pay for its next step"
        case _:
            why = "it was paused"
    if draft.tab.spent:
        percepts.notify(txn, draft.agent.name, f"Nothing of your last wake was kept: {why}.")
