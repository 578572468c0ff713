"""The gate before an outward act: a self-check, a prediction, and then the judge.

It fails closed. Work that was rejected, or that could not be checked, never goes out.
"""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from dreams.judgement import judge_rules, judges, records
from dreams.judgement.asking import NoOpinion
from dreams.judgement.checks import Grade, SelfCheck
from dreams.judgement.cues import as_text
from dreams.judgement.foresight import text_of_act
from dreams.judgement.judge_rules import JudgeRule
from dreams.judgement.predict import predict, title_of
from dreams.judgement.records import Opinion, Submission, SubmissionOutcome
from dreams.judgement.settings import GATES
from habitat.agent.draft import Draft
from habitat.agent.tool import Result, Step
from habitat.approvals import acts
from habitat.model.protocol import ToolCall
from habitat.model.replies import parse_object
from habitat.money.meter import CallAccount, Meter, Unavailable
from habitat.records import events
from habitat.sources import OPERATOR
from habitat.store.db import Txn
from habitat.store.state import Slot
from habitat.store.writer import Store
from habitat.text import quote

_HOLDS = Slot[int]("holds", int, 0)
"""How often each rule has spoken for holding work back."""


class Objection(NamedTuple):
    outcome: SubmissionOutcome
    who: str
    reason: str
    cues: tuple[str, ...] = ()


class ReturnedWork(NamedTuple):
    round: int
    """The model call that offered it."""
    call: ToolCall
    arguments: Mapping[str, Any]
    objection: Objection


class SentBack(list[ReturnedWork]):
    """The work that the gate has returned in this wake."""


async def guard(draft: Draft, step: Step) -> Result | None:
    agent, tool = draft.agent, step.call.name
    gates = agent.settings[GATES]
    if not judges.is_gated(gates, step.tool):
        return None
    returned = draft.state(SentBack)
    earlier = [each for each in returned if each.call.name == tool]
    revisions_left = gates.revisions - len({each.round for each in earlier} - {draft.call})
    if revisions_left < 0:
        return Result(f"Not done. The gate takes no more of {tool} in this wake.", failed=True)
    if sum(each.round == draft.call for each in earlier) > gates.revisions:
        # Or one reply could hold a dozen spellings of the same work, until one slipped through.
        return Result(f"Not done. Too many of this reply's calls of {tool} came back.", failed=True)

    arguments, judge = parse_object(step.call.arguments), judges.judge_of(agent)
    text = text_of_act(step.call.arguments) if judge == OPERATOR else as_text(arguments)
    about = (agent.name, draft.id, tool, judge, text, [draft.call_source])
    work = agent.store.transact(records.submit, *about)
    draft.sources.append(work.source)
    before = next((e.objection for e in reversed(earlier) if e.arguments == arguments), None)
    if before and before.outcome is SubmissionOutcome.SENT_BACK:
        objection: Objection | None = before  # Asking again would only be a second throw of dice.
    else:
        objection = await _examine(draft, work, may_hold=revisions_left > 0 and before is None)

    if objection is None:
        outcome = (
            SubmissionOutcome.REFERRED
            if _goes_to_operator(draft, work)
            else SubmissionOutcome.PASSED
        )
        agent.store.transact(records.close, work, outcome)
        return None
    is_dropped = not revisions_left and objection.outcome is SubmissionOutcome.SENT_BACK
    agent.store.transact(
        records.close, work, SubmissionOutcome.DROPPED if is_dropped else objection.outcome
    )
    returned.append(ReturnedWork(draft.call, step.call, arguments, objection))
    return Result(_told(objection, revisions_left), failed=True)


async def _examine(draft: Draft, work: Submission, *, may_hold: bool) -> Objection | None:
    agent, gates = draft.agent, draft.agent.settings[GATES]
    is_graded = work.judge not in (OPERATOR, judges.NOBODY)
    try:
        if gates.anti_patterns:
            found = await _paid(draft, None, SelfCheck(work, gates.anti_patterns).ask)
            if not found.passes:
                return Objection(SubmissionOutcome.SENT_BACK, "Your own check found", found.text)
        is_foreseeable = gates.foresight.enabled and (is_graded or _goes_to_operator(draft, work))
        if is_foreseeable and (foreseen := await _foresee(draft, work, may_hold=may_hold)):
            return foreseen
        if is_graded:
            model = judges.model_of(agent, work.judge)
            grade = Grade(work, judges.rubric_of(agent, model), gates.pass_mark)
            verdict = await _paid(draft, model, grade.ask)
            if not verdict.passes:
                who = f"It got {verdict.figure} of 10 from {title_of(work.judge)}"
                return Objection(
                    SubmissionOutcome.SENT_BACK, f"{who}, and needs {gates.pass_mark}", verdict.text
                )
    except (NoOpinion, Unavailable) as obstacle:
        told = f"{agent.name}'s {work.tool} was held, as its gate could not check it: {obstacle}"
        agent.store.transact(events.alert_once, f"gate/{agent.name}", told, agent.name)
        return Objection(SubmissionOutcome.UNCHECKED, "It could not be checked", str(obstacle))
    if events.was_told(agent.store, f"gate/{agent.name}"):
        told = f"{agent.name}'s gate works again."
        agent.store.transact(events.end_incident, f"gate/{agent.name}", told, agent.name)
    return None


async def _foresee(draft: Draft, work: Submission, *, may_hold: bool) -> Objection | None:
    """Predict the verdict, and return an objection if a learned rule holds the work back.

    A prediction is advice, so the work goes on without one. Only experience holds work back.
    """
    store, foresight = draft.agent.store, draft.agent.settings[GATES].foresight
    kept = judge_rules.about(store, work.agent, work.judge)
    asking = partial(predict, work=work, kept=kept, proof=foresight.proof_needed)
    try:
        prediction = await _paid(draft, foresight.model, asking)
    except (NoOpinion, Unavailable):
        return None
    matched = judge_rules.matching(kept, work.text)
    against = next((rule for rule in matched if not rule.passes and not rule.is_in_doubt), None)
    if not may_hold or against is None or prediction.passes:
        return None
    if (prediction.figure or 0) < foresight.hold_at:
        return None
    if store.transact(_is_spot_check, work, against, foresight.spot_check):
        return None
    who = f"You are {prediction.figure}% sure that {title_of(work.judge)} would reject it"
    learned = against._replace(reason="").describe()
    return Objection(
        SubmissionOutcome.FORESEEN, f"{who}. {learned[:-1]}", against.reason, against.cues
    )


def _is_spot_check(txn: Txn, work: Submission, rule: JudgeRule, every: int) -> bool:
    """Count one more hold by this rule, and return whether the judge sees the work anyway.

    A rule that always held work back would never hear that tastes have changed.
    """
    _HOLDS.set(txn, rule.source, holds := _HOLDS.get(txn, rule.source) + 1)
    if is_due := holds % every == 0:
        told = f"{work.agent}'s {work.tool} goes to {title_of(work.judge)}, to test a rule."
        events.record(txn, "spot check", told, work.agent, sources=[work.source, rule.source])
    return is_due


async def _paid(
    draft: Draft, model: str | None, ask: Callable[[Store, Meter, CallAccount], Awaitable[Opinion]]
) -> Opinion:
    """Ask for an opinion on the wake's account, and so under its cap, whichever model answers."""
    agent = draft.agent
    account = replace(draft.account, engine=agent.engine(model), fallback=None)
    try:
        return await ask(agent.store, agent.society.meter, account)
    finally:
        draft.account.spent, draft.account.real_spent = account.spent, account.real_spent


def _goes_to_operator(draft: Draft, work: Submission) -> bool:
    return work.judge == OPERATOR and acts.needs_yes(draft.agent, work.tool)


def _told(objection: Objection, revisions_left: int) -> str:
    if not revisions_left:
        way_on = "It is dropped for this wake."
    elif objection.outcome is SubmissionOutcome.FORESEEN:
        way_on = "Revise it, or offer it unchanged to get the verdict."
    else:
        way_on = f"Revise it ({revisions_left} left), or let it go."
    reason = f": {quote(objection.reason)}" if objection.reason else "."
    return f"Not done. {objection.who}{reason} {way_on}"
