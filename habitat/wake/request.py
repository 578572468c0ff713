"""The requests of one wake, each sized to what the model can take and the agent can pay."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from operator import attrgetter

from habitat.agent import outages
from habitat.agent.draft import Draft
from habitat.agent.section import Line
from habitat.agent.tool import Tool
from habitat.model import folding
from habitat.model.protocol import Block, Request, ToolSpec, Turn
from habitat.money import ledger
from habitat.money.ledger import dollars
from habitat.money.meter import Unavailable
from habitat.records import events
from habitat.records.life import RHYTHM
from habitat.store.db import Txn
from habitat.text import estimate_tokens
from habitat.wake import gathering, history, prompt

PURPOSE = "wake"
MOST_HALVINGS = 2
_SMALLEST_PROMPT = 400
_SMALLEST_REPLY = 300
_NOTICE_TOKENS = 85
"""For what is added to a fitted prompt: the limit of a reply, and that the last one was cut."""
_SHARING_A_CACHE = 3
"""The fewest agents whose reads of a cache save more than folding would."""
_CALLS_IN_HAND = 5
"""An agent is poor when it could not reserve this many calls."""
_whole_spec, _brief_spec = attrgetter("spec"), attrgetter("brief_spec")
_tokens, _sources, _on_read = map(attrgetter, ("spec.tokens", "sources", "on_read"))


def compose(
    draft: Draft, parts: Sequence[gathering.Gathered], tools: Mapping[str, Tool], halvings: int = 0
) -> tuple[Request, list[Line]]:
    """The first request, and the lines that it shows."""
    engine, settings = draft.engine, draft.agent.settings.wake
    reply = _halved(engine.max_output_tokens, halvings, _SMALLEST_REPLY)
    whole = min(settings.prompt_tokens or engine.prompt_tokens, _window(draft, tools, reply))
    ceiling = max(whole, _SMALLEST_PROMPT)
    squeeze = RHYTHM.get(draft.agent.store, draft.agent.name).squeeze
    tokens = _halved(ceiling, halvings + squeeze, _SMALLEST_PROMPT)
    if not engine.small:
        tokens = min(tokens, ceiling - _NOTICE_TOKENS)
    fitted = prompt.fit(parts, tokens, merged=settings.record == "merged")
    stable = fitted.stable if engine.small else (*fitted.stable, _limit(reply))
    request = Request(
        PURPOSE,
        stable,
        fitted.fresh,
        reply,
        tools=_usable(draft, tools),
        facts=draft.facts,
        states=draft.states,
        thrift=halvings,
        settled_lines=fitted.settled_lines,
        folds_tools=_folds_tools(draft) and folding.NAME not in tools,
    )
    if fitted.shortened and not halvings + squeeze:
        _report_shortened(draft, fitted.shortened)
    return request, fitted.shown


def opening(
    draft: Draft, parts: Sequence[gathering.Gathered], tools: Mapping[str, Tool]
) -> Request:
    """Halved as often as poverty or the wake's cap demands. What it shows is staged as read."""
    agent, meter = draft.agent, draft.agent.society.meter
    thrifty, cap = agent.settings.budget.thrift, _cap_left(draft)
    in_hand = ledger.balance(agent.store, agent.name) // _CALLS_IN_HAND
    for halvings in range(MOST_HALVINGS + 1):
        request, shown = compose(draft, parts, tools, halvings)
        worst = meter.worst_case(draft.engine, request)
        if (cap is None or worst <= cap) and (not thrifty or worst <= in_hand):
            break
    if cap is not None and (least := meter.worst_case(draft.engine, closing_only(request))) > cap:
        why = (
            f"{agent.name}'s wake_cap of {dollars(cap)} is below the {dollars(least)} that its "
            "smallest wake may cost. Raise it and restart."
        )
        agent.store.transact(events.alert_once, f"wake cap/{agent.name}/{cap}", why, agent.name)
        raise outages.behind_fallback(agent, draft.engine) or Unavailable(why, None)
    if halvings != RHYTHM.get(agent.store, agent.name).thrift:
        agent.store.transact(_log_thrift, agent.name, halvings)
    draft.sources += chain.from_iterable(map(_sources, shown))
    draft.effects += filter(None, map(_on_read, shown))
    return request


def continued(
    draft: Draft, first: Request, turns: Sequence[Turn], tools: Mapping[str, Tool]
) -> Request:
    settings = draft.agent.settings.wake
    used = estimate_tokens(first.system) + estimate_tokens(first.opening + history.TRIMMED)
    allowed = settings.history_tokens or 2 * (settings.prompt_tokens or draft.engine.prompt_tokens)
    squeeze = RHYTHM.get(draft.agent.store, draft.agent.name).squeeze
    room = min(allowed, _window(draft, tools, first.max_output_tokens) - used) >> squeeze
    kept = history.trim(turns, room)
    gap = (Block("trimmed", (history.TRIMMED,)),) if len(kept) < len(turns) else ()
    return replace(first, fresh=first.fresh + gap, turns=kept, tools=_usable(draft, tools))


def _usable(draft: Draft, tools: Mapping[str, Tool]) -> tuple[ToolSpec, ...]:
    """A small model is held to a schema by a grammar, so it gets the whole of it."""
    usable = [tool for tool in tools.values() if not tool.usable or tool.usable(draft)]
    return tuple(map(_whole_spec if draft.engine.small else _brief_spec, usable))


def _folds_tools(draft: Draft) -> bool:
    """Whole schemas cost less where agents share them in a cache, for which lines are too short."""
    engine, wake = draft.engine, draft.settings.wake
    if engine.small or wake.fold_tools is not None:
        return not engine.small and bool(wake.fold_tools)
    is_shared = engine.caches_tools and len(draft.agent.society.agents) >= _SHARING_A_CACHE
    return wake.tools is None and not is_shared


def closing_only(request: Request) -> Request:
    return replace(request, tools=tuple(spec for spec in request.tools if spec.closing))


def can_afford_another(draft: Draft, request: Request) -> bool:
    """Whether, after the worst that this call can cost, a closing call could still be made."""
    agent, cap = draft.agent, _cap_left(draft)
    money = ledger.balance(agent.store, agent.name)
    both = 2 * agent.society.meter.worst_case(draft.engine, request)
    return both <= (money if cap is None else min(money, cap))


@cache
def _limit(tokens: int) -> Block:
    words = max(tokens * 6 // 100, 1) * 10
    told = f"Past about {words:,} words, tool calls included, it is cut off and paid for in vain."
    return Block("limit", ("# Your reply", told))


def _report_shortened(draft: Draft, parts: Sequence[gathering.Gathered]) -> None:
    store, name = draft.agent.store, draft.agent.name
    for part in parts:
        incident = f"shortened/{name}/{part.section.name}/{part.need // 100}"
        if part.section.warns_if_cut and not events.was_told(store, incident):
            told = (
                f"{name} is shown only the start of its {part.section.name}, which has about "
                f"{part.need:,} tokens. Shorten it, or raise wake.prompt_tokens."
            )
            kind = "shortened" if draft.engine.small else events.ALERT  # There it is usual.
            store.transact(events.alert_once, incident, told, name, kind)


def _cap_left(draft: Draft) -> int | None:
    account = draft.account
    return (
        account.cap - account.real_spent
        if account.cap is not None and account.engine.paid
        else None
    )


def _window(draft: Draft, tools: Mapping[str, Tool], reply_tokens: int) -> int:
    """What the model's context leaves for the prompt and the conversation."""
    engine = draft.engine
    specs = 0 if engine.small else sum(map(_tokens, tools.values()))
    return engine.context_tokens - engine.margin_tokens - reply_tokens - specs


def _halved(tokens: int, times: int, least: int) -> int:
    return max(tokens >> times, min(tokens, least))


def _log_thrift(txn: Txn, agent: str, halvings: int) -> None:
    RHYTHM.set(txn, agent, RHYTHM.get(txn, agent)._replace(thrift=halvings))
    size = f"cut to 1/{1 << halvings} of their size, to save money" if halvings else "whole again"
    events.record(txn, "thrift", f"{agent}'s prompts and replies are {size}.", agent)
