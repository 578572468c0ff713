"""The one dispatcher: it offers tools, runs the calls of them, and records and prices each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from habitat.agent import pages
from habitat.agent.draft import Draft, Performed
from habitat.agent.tool import Effect, Result, Step, Tool
from habitat.errors import BadInput, suggest
from habitat.model.protocol import Reply, ToolCall, ToolResult, Turn
from habitat.model.replies import parse_object
from habitat.money.ledger import dollars
from habitat.records import actions, events, percepts
from habitat.sources import is_outside
from habitat.store.db import Txn
from habitat.text import clip, estimate_tokens, quote
from habitat.wake import planning
from habitat.wake.kit import Kit
from habitat.wake.planning import ReplyPlan, Slip

MAX_RESULT_CHARACTERS = 500_000

# A small model picks its tools almost at random, and these two would undo it within a day.
_BY_NAME_FOR_SMALL_MODELS = ("rewrite_self", "give")
_GIST_TOKENS = 120
_KEPT = (
    "Not asleep yet, so that you can see the other results. This call is kept, so do not write it "
    'out again: call sleep with the journal "" to sleep with it. A journal that begins with '
    '"+" is added to the kept entry, and any other replaces it. Its other arguments stand '
    "unless you give them anew."
)


def offered(draft: Draft) -> dict[str, Tool]:
    """Return the tools that the agent may call, by name. A request lists the usable ones."""
    agent = draft.agent
    granted = agent.settings.wake.tools
    tools = list(chain.from_iterable([tools_of(agent) for tools_of in Kit.of(draft).tools]))
    if granted is not None:
        _point_out_unknown(draft, granted, [tool.spec.name for tool in tools])
        tools = [t for t in tools if t.spec.closing or not t.needs_grant or t.spec.name in granted]
    elif draft.engine.small:
        tools = [tool for tool in tools if tool.spec.name not in _BY_NAME_FOR_SMALL_MODELS]
    by_name = {tool.spec.name: tool for tool in tools}
    for tool in tools:
        if tool.spec.closing:  # It goes last.
            by_name[tool.spec.name] = by_name.pop(tool.spec.name)
    return by_name


async def run(draft: Draft, plan: ReplyPlan, *, is_last: bool = False) -> Turn:
    """A closing call is kept for later if the model has yet to see what the others gave."""
    results, more_to_see, unseen = {}, False, []
    for step in plan.in_order():
        if isinstance(step, Slip):
            slip = Result(f"Not run. {step.why}", failed=True)
            text = _record(draft, step.call, slip, None, failure=actions.NOT_RUN)
            result = ToolResult(step.call.id, text, failed=True)
            unseen.append(f"Your call of {clip(step.call.name, 20)} was not run. {step.why}")
        elif draft.ending:
            result = ToolResult(step.call.id, "You are asleep already.")
        elif step.tool.spec.closing and more_to_see and not is_last:
            draft.kept = parse_object(step.call.arguments)
            draft.effects += [partial(_tell, draft, loss) for loss in _losses(step)]
            result = ToolResult(step.call.id, "Not yet." if draft.engine.small else _KEPT)
        else:
            result = await _run(draft, step)
            unseen += _losses(step) if step.losses else ()
            if step.tool.routine and step.tool.is_retold:
                gist = clip(result.text.partition("\n\n")[0], _GIST_TOKENS)
                unseen.append(f"As you fell asleep, your {step.call.name} gave: {quote(gist)}")
            more_to_see |= step.tool.effect is not Effect.STAGED and not step.tool.routine
        more_to_see |= result.failed
        results[id(step)] = result
    if draft.ending and unseen:
        draft.effects += [partial(_tell, draft, each) for each in unseen]
    if not plan.reply.calls:  # It wrote in plain text, so there is no call to answer.
        return Turn(plan.reply, remark=" ".join(result.text for result in results.values()))
    return Turn(plan.reply, tuple([results[id(step)] for step in plan.steps]))


async def refuse(draft: Draft, tools: Mapping[str, Tool], reply: Reply, why: str) -> Turn:
    """Answer a reply of which nothing can run."""
    turn = await run(draft, planning.refused(draft, tools, reply, why))
    return turn if turn.results else replace(turn, remark=f"That reply could not be used. {why}")


def _losses(step: Step) -> list[str]:
    return [f"In your call of {step.call.name}, {loss}" for loss in step.losses]


def _tell(draft: Draft, text: str, txn: Txn) -> None:
    """It quotes the agent's own call, so it rests on whatever that call had read."""
    if stranger := draft.exposure.stranger:
        text = f"(After reading {quote(stranger)}) {quote(text)}"
    percepts.notify(txn, draft.agent.name, text, [draft.call_source])


def _point_out_unknown(draft: Draft, granted: Sequence[str], known: Sequence[str]) -> None:
    """Which tools exist depends on worlds and servers, so the config alone cannot tell."""
    store = draft.agent.store
    for name in granted:
        hint = "" if name in known else suggest(name, known)
        is_mistake = hint.startswith("Did") or (hint and not set(granted) & set(known))
        if is_mistake and not events.was_told(store, f"tool/{name}"):
            told = f"wake.tools names {name!r}, which is not on offer. {hint}"
            store.transact(events.alert_once, f"tool/{name}", told)


async def objection(draft: Draft, step: Step) -> Result | None:
    """What stands in for a call that a guard keeps from running."""
    for guard in Kit.of(draft).guards:
        if held := await guard(draft, step):
            return held
    return None


async def _run(draft: Draft, step: Step) -> ToolResult:
    key, before = f"{draft.call}/{step.call.id}", dict(draft.files)
    if done := draft.performed.get(key):  # Before the wake was cut off.
        for path, text in done.files.items():
            draft.write(path, text)
        return ToolResult(step.call.id, done.result, done.failed)
    if held := await objection(draft, step):
        return ToolResult(step.call.id, _record(draft, step.call, held, None), held.failed)
    result = await perform(draft, step)
    if step.tool.effect is Effect.IMMEDIATE:
        files = {
            path: text for path, text in draft.files.items() if (path, text) not in before.items()
        }
        draft.performed[key] = Performed(result.text, result.failed, files)
    return result


async def perform(draft: Draft, step: Step) -> ToolResult:
    """Run and record a call that is past the guards."""
    store, action, said_before = draft.agent.store, None, len(draft.speech)
    if step.tool.effect is Effect.IMMEDIATE:
        action = store.transact(actions.begin, _intent(draft, step.call))
        await store.durable()
    try:
        outcome = step.tool.run(draft, step.arguments)
        if not isinstance(outcome, str | Result):
            outcome = await outcome
        result = Result(outcome) if isinstance(outcome, str) else outcome
    except BadInput as refusal:
        result = Result(str(refusal), failed=True)
    if step.losses:
        result = replace(result, text=f"{result.text}\n[{' '.join(step.losses)}]")
    staged, speech = step.tool.effect is Effect.STAGED, draft.speech[said_before:]
    text = _record(draft, step.call, result, action, staged=staged, speech=speech)
    return ToolResult(step.call.id, text, result.failed)


def _record(
    draft: Draft,
    call: ToolCall,
    result: Result,
    action: int | None,
    *,
    staged: bool = False,
    speech: Sequence[object] = (),
    failure: str = actions.FAILED,
) -> str:
    """Keep the result, and return it as the model is to see it."""
    store = draft.agent.store
    draft.called.add(call.name)
    text = draft.agent.society.scrubber.text(result.text)
    if len(text) > MAX_RESULT_CHARACTERS:
        text = f"{text[:MAX_RESULT_CHARACTERS]}\n[Cut at {MAX_RESULT_CHARACTERS:,} characters.]"
    if text != result.text:
        result = replace(result, text=text)
    if is_outside(result.origin):
        draft.exposure.meet(result.origin)
        draft.exposure.read(text, result.origin, is_news=True)
    goes_unread = staged and draft.ending is not None and not result.failed
    shown = text if goes_unread else _show(draft, call, result)
    outcome = failure if result.failed else actions.OK
    if action is not None:
        store.transact(actions.end, action, outcome, text, result.origin)
        draft.sources.append(f"action:{action}")
        return shown
    intent = _intent(draft, call)

    def record(txn: Txn, finished: bool) -> None:
        is_taken_back = speech and not set(map(id, speech)) <= set(map(id, draft.effects))
        undone = is_taken_back or (staged and not finished and not result.failed)
        told = "You took it back, and it was not sent." if is_taken_back else text
        actions.record(txn, intent, actions.UNDONE if undone else outcome, told, result.origin)

    draft.records.append(record)
    if result.failed:
        draft.failures.append((call.name, text))
    return shown


def _show(draft: Draft, call: ToolCall, result: Result) -> str:
    agent = draft.agent
    paged = (
        [result.text] if call.name == pages.TOOL else pages.cut(draft, result.text, result.origin)
    )
    text = paged[0] if len(paged) == 1 else pages.read(draft, pages.keep(draft, paged), 1)
    if result.failed:
        earlier = actions.same_failures(agent.store, agent.name, call.name, result.text) + sum(
            tool == call.name and actions.alike(why, result.text) for tool, why in draft.failures
        )
        if earlier:
            text += (
                f"\n[{call.name} has now failed this way {earlier + 1} times. Change something.]"
            )
    fee = f" Fee: {dollars(result.fee_micro_usd)}." if result.fee_micro_usd else ""
    return f"{text}\n[This result costs {pages.cost(draft, estimate_tokens(text))} to read.{fee}]"


def _intent(draft: Draft, call: ToolCall) -> actions.Intent:
    return actions.Intent(draft.agent.name, draft.id, draft.call, call.name, call.arguments)
