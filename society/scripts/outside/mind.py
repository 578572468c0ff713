"""The actor that stands in for an agent's usual mind. Each wake is one run of its program."""

from collections.abc import Sequence

from actors.time import MINUTE, Duration
from habitat import actions, events, outside, percepts, pulses
from habitat.life import BLOCKED, RHYTHM, Blocked
from habitat.sandbox.walls import Unavailable
from habitat.store import Txn
from society.agent.draft import Draft
from society.agent.mind import Mind
from society.context import MIND, Agent
from society.scripts.outside import allowance, briefing, launch
from society.scripts.outside.turn import Ending, Turn
from society.support.base import ask_senses

_FAILURES_BEFORE_AN_ALERT = 3
_TRY_AGAIN_AFTER = 10 * MINUTE


class Outsider(Mind):
    def __init__(self, agent: Agent) -> None:
        super().__init__(agent)
        assert agent.settings.outside is not None
        self._mind = agent.settings.outside
        self._has_been_checked = False

    async def act(self, requests: Sequence[object]) -> None:
        agent = self.agent
        blocked = allowance.used_up(agent, self._mind) or await self._obstacle()
        if blocked != BLOCKED.get(agent.store, agent.name):
            agent.store.transact(BLOCKED.set, agent.name, blocked)
        if blocked is None:
            urgent = percepts.urgent_kind(agent.store, agent.name)
            await self.wake(urgent or RHYTHM.get(agent.store, agent.name).trigger)

    async def wake(self, trigger: str) -> None:
        agent = self.agent
        agent.society.files.take_edits(agent.name)
        await ask_senses(agent)
        wake = agent.store.transact(actions.begin_wake, agent.name, trigger)
        draft = Draft(agent, wake, trigger, agent.tab())
        try:
            ending = await self._run(draft)
        except Unavailable as obstacle:
            ending = Ending(actions.FAILED, str(obstacle), None)
        agent.store.transact(self._close, draft, ending)
        for role in agent.followers:
            agent.nudge(role)

    async def _run(self, draft: Draft) -> Ending:
        question = briefing.QUESTION.render(self.agent.store, self.agent.name)
        return await Turn(draft, self._mind).run(await briefing.compose(draft, question))

    def _rest(self, failures: int) -> tuple[Duration, str]:
        """How long until its next wake, and what that will be put down to."""
        interval = RHYTHM.get(self.agent.store, self.agent.name).interval
        return self.agent.settings.bounded(interval), "heartbeat"

    async def _obstacle(self) -> Blocked | None:
        if self._has_been_checked:
            return None
        name, society = self.agent.name, self.agent.society
        incident = f"cannot start/{name}"
        if why := await launch.obstacle(self._mind, society.home, society.secrets, society.wall):
            why = f"{name}'s mind cannot start. {why}"
            society.store.transact(events.alert_once, incident, why, name)
            return Blocked(why, society.clock.now() + _TRY_AGAIN_AFTER)
        self._has_been_checked = True
        society.store.transact(events.end_incident, incident, f"{name}'s mind can start.", name)
        unmetered = (
            f"{name}'s mind is another program. What it spends is outside the meter and the caps."
        )
        society.store.transact(events.alert_once, f"unmetered/{name}", unmetered, name)
        return None

    def _close(self, txn: Txn, draft: Draft, ending: Ending) -> None:
        """What it was shown stays unread if it failed, since it may never have seen it."""
        name, rhythm = self.agent.name, RHYTHM.get(txn, self.agent.name)
        failures = rhythm.failures + 1 if ending.outcome == actions.FAILED else 0
        if not failures:
            for effect in draft.effects:
                effect(txn)
            events.end_incident(txn, f"failing/{name}", f"{name}'s wakes finish again.", name)
        elif failures >= _FAILURES_BEFORE_AN_ALERT:
            told = f"{name}'s last {failures} wakes failed. {ending.detail}"
            events.alert_once(txn, f"failing/{name}", told, name)
        rest, trigger = self._rest(failures)
        asleep = rhythm._replace(
            next_wake=txn.time + rest,
            trigger=trigger,
            last_wake=txn.time,
            wakes=rhythm.wakes + (not failures),
            failures=failures,
        )
        RHYTHM.set(txn, name, asleep)
        outside.record(txn, name, draft.id, outside.ENDING, ending.detail)
        txn.end(
            "wakes", draft.id, outcome=ending.outcome
        )  # Its cost is unknown, which is not zero.
        pulses.beat(txn, name, MIND, f"{draft.trigger}: {ending.outcome}")
