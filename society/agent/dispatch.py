"""The one dispatcher: it checks a reply's tool calls, runs them, and records and prices each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from habitat import actions, events
from habitat.errors import BadInput, suggest
from habitat.ledger import dollars
from habitat.model import Reply, ToolCall, ToolResult, Turn
from habitat.replies import InvalidReply, parse_object
from habitat.sources import is_outside
from habitat.store import Txn
from habitat.text import clip, estimate_tokens
from society.agent import pages
from society.agent.draft import Draft
from society.agent.tool import Effect, Result, Step, Tool
from society.capability import Capability
from society.context import Agent, until_settings_change

MAX_CALLS = 16
MAX_RESULT_CHARACTERS = 500_000

# A small model picks its tools almost at random, and these two would undo it within a day.
_BY_NAME_FOR_SMALL_MODELS = ("rewrite_self", "give")
_closes, _step_closes = attrgetter("spec.closing"), attrgetter("tool.spec.closing")


def offered(draft: Draft) -> dict[str, Tool]:
    """By name. Closing a wake and reading on in a result need no grant."""
    agent = draft.agent
    granted = agent.settings.wake.tools
    tools: list[Tool] = []
    for each in agent.capabilities if agent.engine().small else _with_steady_tools(agent):
        tools += each.tools(agent) if isinstance(each, Capability) else each
    if granted is not None:
        _point_out_unknown(draft, granted, [tool.spec.name for tool in tools])
        tools = [t for t in tools if t.spec.closing or t.spec.name in (*granted, pages.TOOL)]
    elif draft.engine.small:
        tools = [tool for tool in tools if tool.spec.name not in _BY_NAME_FOR_SMALL_MODELS]
    if draft.engine.small and not draft.pages:
        tools = [tool for tool in tools if tool.spec.name != pages.TOOL]
    return {tool.spec.name: tool for tool in sorted(tools, key=_closes)}


def plan(tools: Mapping[str, Tool], reply: Reply) -> list[Step]:
    """What the reply asks for, with a closing tool last. Raises InvalidReply."""
    if not reply.calls:
        raise InvalidReply("It called no tool. Nothing is kept unless it is given to a tool.")
    if len(reply.calls) > MAX_CALLS:
        raise InvalidReply(f"It called more than {MAX_CALLS} tools at once.")
    return sorted([_step(tools, call) for call in reply.calls], key=_step_closes)


async def run(draft: Draft, reply: Reply, steps: Sequence[Step]) -> Turn:
    """A closing tool waits if the model has yet to see what the others gave."""
    results, more_to_see = {}, False
    for step in steps:
        if step.tool.spec.closing and (more_to_see or draft.ending):
            result = ToolResult(step.call.id, "Not yet: see the other results, then call it again.")
        else:
            result = await _run(draft, step)
        is_foreseen = step.tool.effect is Effect.STAGED or step.tool.routine
        more_to_see |= result.failed or not is_foreseen
        results[id(step.call)] = result
    return Turn(reply, tuple(results[id(call)] for call in reply.calls))


def refuse(draft: Draft, tools: Mapping[str, Tool], reply: Reply, why: str) -> Turn:
    """Answer an invalid reply, none of which runs, in a form that a provider will take back."""
    calls, results = [], []
    for call in reply.calls[:MAX_CALLS]:
        try:
            _step(tools, call)
        except InvalidReply as problem:
            text = _record(draft, call, Result(f"Not run. {problem}", failed=True), None)
        else:
            text = "Not run, because another part of the reply was invalid."
        calls.append(replace(call, arguments=_valid_json(call.arguments)))
        results.append(ToolResult(call.id, text, failed=True))
    if tuple(calls) != reply.calls:
        reply = replace(reply, calls=tuple(calls), echo=None)
    if not calls:
        reply = replace(reply, text=reply.text.strip() or "…")
    return Turn(reply, tuple(results), "" if calls else f"That reply could not be used. {why}")


@until_settings_change
def _with_steady_tools(agent: Agent) -> Sequence[Capability | list[Tool]]:
    """Each capability whose tools are steady is replaced by them."""
    return [list(each.tools(agent)) if each.steady_tools else each for each in agent.capabilities]


def _point_out_unknown(draft: Draft, granted: Sequence[str], known: Sequence[str]) -> None:
    """Which tools exist depends on worlds and servers, so the config alone cannot tell."""
    store = draft.agent.store
    for name in granted:
        hint = "" if name in known else suggest(name, known)
        is_mistake = hint.startswith("Did") or (hint and not set(granted) & set(known))
        if is_mistake and not events.was_told(store, f"tool/{name}"):
            told = f"wake.tools names {name!r}, which is not on offer. {hint}"
            store.transact(events.alert_once, f"tool/{name}", told)


def _step(tools: Mapping[str, Tool], call: ToolCall) -> Step:
    if call.name not in tools:
        raise InvalidReply(
            f"{clip(call.name, 20)} is not on offer now. {suggest(call.name, tools)}"
        )
    tool = tools[call.name]
    try:
        return Step(call, tool, tool.parse(parse_object(call.arguments)))
    except InvalidReply as problem:
        raise InvalidReply(f"The arguments of {call.name} are wrong. {problem}") from None


async def _run(draft: Draft, step: Step) -> ToolResult:
    for capability in draft.agent.capabilities:
        if capability.guard and (held := await capability.guard(draft, step)):
            return ToolResult(step.call.id, _record(draft, step.call, held, None), held.failed)
    return await perform(draft, step)


async def perform(draft: Draft, step: Step) -> ToolResult:
    """Run and record a call that is past the guards."""
    store, action = draft.agent.store, None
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
    text = _record(draft, step.call, result, action, staged=step.tool.effect is Effect.STAGED)
    return ToolResult(step.call.id, text, result.failed)


def _record(
    draft: Draft, call: ToolCall, result: Result, action: int | None, *, staged: bool = False
) -> str:
    """Keep the result, and return it as the model is to see it."""
    store = draft.agent.store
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
    outcome = actions.FAILED if result.failed else actions.OK
    if action is not None:
        store.transact(actions.end, action, outcome, text, result.origin)
        draft.sources.append(f"action:{action}")
        return shown
    intent = _intent(draft, call)

    def record(txn: Txn, finished: bool) -> None:
        undone = staged and not finished and not result.failed
        actions.record(txn, intent, actions.UNDONE if undone else outcome, text, result.origin)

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


def _valid_json(arguments: str) -> str:
    try:
        parse_object(arguments)
    except InvalidReply:
        return "{}"
    return arguments or "{}"
