"""The mind of an agent at play: one long conversation, urged on whenever it stops.

Each model call is a wake of its own, and commits with what its tools wrote. So a crash costs one
step and not an hour, and the society can stop between any two steps.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from actors.time import MINUTE, SECOND, Instant
from habitat import actions, events, percepts, pulses
from habitat.life import BLOCKED, RHYTHM
from habitat.meter import UNANSWERED, CallFailed, TooPoor, Unavailable
from habitat.model import Fault, Reply, Request, Stop, Turn
from habitat.sources import OPERATOR
from habitat.store import Txn
from habitat.text import quote
from society.agent import dispatch, gathering, request
from society.agent.draft import Draft
from society.agent.mind import Mind
from society.agent.section import Content, Line, Place, Section
from society.agent.tool import Tool
from society.context import MIND, Agent
from society.embodiment import sight, stretches
from society.embodiment.conversation import PURPOSE, Conversation, Opening, Step
from society.embodiment.stretches import Stretch
from society.embodiment.worlds import stage_of
from society.support import metabolism
from society.support.base import ask_senses

_BETWEEN_STEPS = SECOND
_LONGEST_BACKOFF = 10 * MINUTE
_FAILURES_BEFORE_AN_ALERT = 3
_MOST_SQUEEZES = 4
_NOTES_AT_ONCE = 10
_ONLY_FOR_WAKES = ("frame", "now", "question")
_CUE = Section("cue", Place.CLOSING, 80, lambda _: None)


class Player(Mind):
    def __init__(self, agent: Agent) -> None:
        super().__init__(agent)
        self._conversation = Conversation(agent.name, stretch=0)

    def due(self) -> Instant | None:
        agent = self.agent
        if stretches.is_finished(agent):
            return None
        rhythm = RHYTHM.get(agent.store, agent.name)
        # An agent that has just turned to play does not sleep out its last interval.
        wanted = rhythm.next_wake if rhythm.trigger in (PURPOSE, "catch-up") else 0
        if blocked := BLOCKED.get(agent.store, agent.name):
            return agent.may_think_at(blocked.until and max(wanted, blocked.until))
        return agent.may_think_at(wanted)

    async def wake(self, trigger: str) -> None:
        agent, store = self.agent, self.agent.store
        stretch = stretches.current(agent) or await stretches.begin(agent)
        if self._conversation.stretch != stretch.number:
            self._conversation = Conversation.load(store, agent.name, stretch.number)
        agent.society.files.take_edits(agent.name)
        await ask_senses(agent)
        tab = agent.tab()
        tab.cap = agent.settings.budget.wake_cap
        tab.wake = store.transact(actions.begin_wake, agent.name, PURPOSE)
        pages = self._conversation.pages
        draft = Draft(agent, tab.wake, PURPOSE, tab, pages=list(pages))
        try:
            turn, failure = await self._step(draft)
        except TooPoor as poor:
            store.transact(_close, draft, "too_poor")
            store.transact(metabolism.starve, agent, poor.needed)
        except Unavailable as obstacle:
            store.transact(_close, draft, "paused")
            agent.block(obstacle)
        else:
            store.transact(self._commit, draft, stretch, turn, draft.pages[len(pages) :], failure)
        for role in agent.followers:
            agent.nudge(role)

    async def _step(self, draft: Draft) -> tuple[Turn | None, CallFailed | None]:
        agent, conversation = draft.agent, self._conversation
        if conversation.opening is None:
            await self._open(draft)
        if (stage := stage_of(agent)) and agent.name in stage.world.players:
            sight.note(draft, stage)
        tools = _tools(draft)
        first, turns = (
            conversation.first_request(draft.facts),
            conversation.turns_for(draft.engine.name),
        )
        try:
            answer = await agent.society.meter.call(
                draft.tab,
                _dropping_in_blocks(request.continued(draft, first, turns, tools), len(turns)),
                lambda reply: dispatch.plan(tools, reply) if reply.calls else [],
            )
        except CallFailed as failure:
            draft.call = failure.call
            return _answer_to(draft, tools, failure), failure
        draft.call = answer.call
        if answer.value:
            return await dispatch.run(draft, answer.reply, answer.value), None
        return Turn(_in_words(answer.reply), remark=stretches.urging(agent)), None

    async def _open(self, draft: Draft) -> None:
        """The memory files are shown as they are now, and stay so until the next reset."""
        parts = [p for p in await gathering.gather(draft) if p.section.name not in _ONLY_FOR_WAKES]
        parts.sort(key=lambda part: part.section.name != "play")
        parts.append(
            gathering.Gathered.of(_CUE, Content("", [Line(stretches.opening(draft.agent))]))
        )

        def keep(txn: Txn) -> None:
            rhythm = RHYTHM.get(txn, draft.agent.name)
            RHYTHM.set(txn, draft.agent.name, rhythm._replace(squeeze=max(rhythm.squeeze - 1, 0)))
            self._conversation.add(txn, Opening(first.stable, first.fresh, first.max_output_tokens))
            while draft.effects:
                draft.effects.pop(0)(txn)

        first = request.opening(draft, parts, _tools(draft))
        draft.agent.store.transact(keep)

    def _commit(
        self,
        txn: Txn,
        draft: Draft,
        stretch: Stretch,
        turn: Turn | None,
        pages: list[list[str]],
        failure: CallFailed | None,
    ) -> None:
        agent, conversation = draft.agent, self._conversation
        for effect in draft.effects:
            effect(txn)
        if turn is not None:
            next_step = txn.time + _BETWEEN_STEPS
            warns = not conversation.warned and (stretch.warn_at or stretch.ends) <= next_step
            remarks = [turn.remark]
            if next_step < stretch.ends:
                remarks += [*_news(txn, agent), stretches.warning(agent) if warns else ""]
            turn = replace(turn, remark="\n".join(filter(None, remarks)))
            conversation.add(txn, Step(draft.engine.name, turn, pages, warns))
        _pace(txn, draft, failure)
        _close(txn, draft, actions.OK if failure is None else failure.outcome)


def _tools(draft: Draft) -> dict[str, Tool]:
    return {name: tool for name, tool in dispatch.offered(draft).items() if not tool.spec.closing}


def _dropping_in_blocks(fitted: Request, turns: int) -> Request:
    """If a full window lost one turn a step, every step would miss the provider's cache."""
    block = 1 << max(len(fitted.turns).bit_length() - 2, 0)
    dropped = turns - len(fitted.turns)
    return replace(fitted, turns=fitted.turns[-dropped % block :])


def _in_words(reply: Reply) -> Reply:
    """Providers refuse to be sent an empty reply."""
    return reply if reply.text.strip() else Reply("…")


def _answer_to(draft: Draft, tools: Mapping[str, Tool], failure: CallFailed) -> Turn | None:
    if failure.reply is None:
        return None
    if failure.outcome == Stop.INVALID:
        return dispatch.refuse(draft, tools, failure.reply, failure.detail)
    why = "ran too long" if failure.outcome == Stop.CUT else f"ended as {failure.outcome}"
    return Turn(Reply("…"), remark=f"Your last reply {why}, and nothing in it was done.")


def _news(txn: Txn, agent: Agent) -> Iterator[str]:
    for kind in (percepts.FROM_OPERATOR, percepts.NOTE, percepts.NOTICE):
        for percept in reversed(percepts.waiting(txn, agent.name, kind, _NOTES_AT_ONCE)):
            percepts.take(txn, percept.id)
            who = "the operator" if percept.origin == OPERATOR else percept.origin
            is_notice = kind == percepts.NOTICE
            yield percept.text if is_notice else f"A note from {who}: {quote(percept.text)}"


def _pace(txn: Txn, draft: Draft, failure: CallFailed | None) -> None:
    """Failures in a row come ever further apart, since each may be paid for."""
    name, rhythm = draft.agent.name, RHYTHM.get(txn, draft.agent.name)
    failures = 0 if failure is None else rhythm.failures + 1
    pause = min(_BETWEEN_STEPS << min(failures, 20), _LONGEST_BACKOFF)
    too_long = failure is not None and failure.outcome in (Fault.TOO_LONG, UNANSWERED)
    paced = rhythm._replace(
        next_wake=txn.time + pause,
        trigger=PURPOSE,
        last_wake=txn.time,
        last_cost=draft.tab.spent,
        wakes=rhythm.wakes + (failure is None),
        failures=failures,
        squeeze=min(rhythm.squeeze + too_long, _MOST_SQUEEZES),
    )
    RHYTHM.set(txn, name, paced)
    if failure is None:
        events.end_incident(txn, f"failing/{name}", f"{name}'s steps finish again.", name)
    elif failures >= _FAILURES_BEFORE_AN_ALERT:
        told = f"{name}'s last {failures} steps failed. The last: {failure}"
        events.alert_once(txn, f"failing/{name}", told, name)


def _close(txn: Txn, draft: Draft, outcome: str) -> None:
    for record in draft.records:
        record(txn, outcome == actions.OK)
    actions.end_wake(txn, draft.id, outcome, draft.tab.spent)
    pulses.beat(txn, draft.agent.name, MIND, f"{PURPOSE}: {outcome}")
