"""The actor that stands in for an agent's usual mind. Each wake is one run of its program."""

from collections.abc import Sequence

from actors.time import MINUTE
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.records import actions, events, outside, percepts
from habitat.records.life import BLOCKED, RHYTHM, Blocked
from habitat.sandbox.walls import NoSandbox
from habitat.wake.mind import Mind
from habitat.wake.wake import WakeFailed
from society.features.scripts.outside import allowance, briefing, launch
from society.features.scripts.outside.turn import OutsideEnding, OutsideTurn
from society.features.scripts.settings import OUTSIDE

_TRY_AGAIN_AFTER = 10 * MINUTE


class Outsider(Mind):
    def __init__(self, agent: Agent) -> None:
        super().__init__(agent)
        mind = agent.settings[OUTSIDE]
        assert mind is not None
        self._mind = mind
        self._has_been_checked = False

    async def act(self, requests: Sequence[object]) -> None:
        agent = self.agent
        blocked = allowance.used_up(agent, self._mind) or await self._obstacle()
        if blocked != BLOCKED.get(agent.store, agent.name):
            agent.store.transact(BLOCKED.set, agent.name, blocked)
        if blocked is None:
            urgent = percepts.urgent_kind(agent.store, agent.name)
            await self.wake(urgent or RHYTHM.get(agent.store, agent.name).trigger)

    async def think(self, draft: Draft) -> str:
        try:
            ending = await self._run(draft)
        except NoSandbox as obstacle:
            ending = OutsideEnding(actions.FAILED, str(obstacle), None)
        about = self.agent.name, draft.id, outside.ENDING, ending.detail
        draft.records.append(lambda txn, _: outside.record(txn, *about))
        if ending.outcome == actions.FAILED:
            raise WakeFailed(ending.outcome, ending.detail)
        return ending.outcome

    async def _run(self, draft: Draft) -> OutsideEnding:
        question = briefing.QUESTION.render(self.agent.store, self.agent.name)
        return await OutsideTurn(draft, self._mind).run(await briefing.compose(draft, question))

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
        return None
