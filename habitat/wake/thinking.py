"""How the usual mind thinks: it is asked its spine question, and calls tools until it sleeps."""

from collections.abc import Mapping
from functools import partial

from habitat.agent.draft import Draft, Ending
from habitat.agent.tool import Effect, Tool
from habitat.model.protocol import Reply, Stop, Turn
from habitat.money.meter import CallFailed, TooPoor, Unavailable
from habitat.records import actions, journal, percepts
from habitat.records.life import LIFE, RHYTHM
from habitat.store.db import Txn
from habitat.wake import dispatch, gathering, planning, request, resuming

_WAKES_BEFORE_EASING = 20


async def think(draft: Draft) -> str:
    try:
        ending = await _converse(draft)
    except (TooPoor, Unavailable, CallFailed) as failure:
        await _sleep_as_kept(draft)  # So that what it has paid for is not lost.
        if draft.ending is None:
            if isinstance(failure, Unavailable) and draft.answered:
                draft.records.append(partial(resuming.save, draft))
            else:
                draft.records.append(partial(_tell_of_loss, draft, failure))
            raise
        ending = draft.ending
    draft.effects.append(partial(_write, draft, ending))
    return actions.OK


async def _converse(draft: Draft) -> Ending:
    agent = draft.agent
    first = request.opening(draft, await gathering.gather(draft), tools := dispatch.offered(draft))
    asking = first
    if turns := await resuming.resume(draft):
        if draft.ending is not None:
            return draft.ending
        asking = request.continued(draft, first, turns, tools := dispatch.offered(draft))
    was_refused = is_circling = False
    while True:
        is_last = (
            is_circling
            or len(turns) + 1 >= agent.settings.wake.steps
            or not request.can_afford_another(draft, asking)
            or LIFE.get(agent.store, agent.name).paused
            or not agent.alive
        )
        if is_last:
            asking = request.closing_only(asking)
            tools = {spec.name: tools[spec.name] for spec in asking.tools}
        try:
            answer = await agent.society.meter.call(
                draft.account, asking, partial(planning.plan, draft, tools)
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
            draft.answered.append(answer.call)
            acts_of = partial(planning.acts, draft, tools)
            is_repeat = bool(turns) and acts_of(plan.reply) == acts_of(turns[-1].reply)
            if is_repeat and draft.kept and plan.has_slips:  # Its valid calls have been run.
                plan, is_last = plan.without_acts(), True
            turns.append(await dispatch.run(draft, plan, is_last=is_last))
            is_circling = is_repeat and not draft.ending and _is_in_vain(plan, turns[-1], tools)
            if is_circling:
                await _sleep_as_kept(draft)
            if draft.ending is not None:
                return draft.ending
            if is_last:
                raise CallFailed(Stop.INVALID, "Its last step did not end the wake.")
        asking = request.continued(draft, first, turns, tools := dispatch.offered(draft))


async def _sleep_as_kept(draft: Draft) -> None:
    if draft.kept:
        plan = planning.plan(draft, dispatch.offered(draft), Reply())
        await dispatch.run(draft, plan, is_last=True)


def _is_in_vain(plan: planning.ReplyPlan, turn: Turn, tools: Mapping[str, Tool]) -> bool:
    """It read or failed, as it would again. In a world, a second try may fare better."""
    calls = zip((step.call for step in plan.steps), turn.results, strict=False)
    effects = [(tools[call.name].effect, result) for call, result in calls if call.name in tools]
    return all(effect is not Effect.IMMEDIATE for effect, _ in effects) and any(
        effect is Effect.READING or result.failed for effect, result in effects
    )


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
    if draft.account.spent:
        percepts.notify(txn, draft.agent.name, f"Nothing of your last wake was kept: {why}.")
