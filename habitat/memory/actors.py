"""Two actors for each agent: one takes its journal into memory, and one thinks it over."""

from collections.abc import Sequence

from actors.schedule import last_due
from actors.time import MINUTE, Instant
from dreams.night.jobs import dawns
from habitat.agent.context import Agent
from habitat.agent.process import run_once
from habitat.agent.support import Support, Thinker, reconsider
from habitat.life.sections import FRAMES, HOW, QUESTION
from habitat.memory import intake, keeper
from habitat.memory.echoes import Echoes
from habitat.memory.night import PROGRESS, Night
from habitat.memory.settings import MEMORY
from habitat.records.life import LIFE

_AFTER_THE_DREAM = MINUTE


def take_in(agent: Agent) -> None:
    if intake.is_behind(agent.store, agent.name):
        agent.store.transact(intake.catch_up, agent.name, _briefing(agent))


def _briefing(agent: Agent) -> list[str]:
    """The fixed text of its prompts, which it may parrot."""
    spine, small = agent.settings.spine, agent.engine().small
    prompts = FRAMES[agent.settings.wake.framing], HOW, QUESTION
    return [spine, *(p.render(agent.store, agent.name, small=small, spine=spine) for p in prompts)]


class Scribe(Support):
    """It calls no model, so an entry can be recalled at once, even if it was the agent's last."""

    role = "scribe"
    follows_wakes = True

    @classmethod
    def serves(cls, agent: Agent) -> bool:
        return agent.settings[MEMORY].enabled

    def due(self) -> Instant | None:
        agent = self.agent
        return agent.clock.now() if intake.is_behind(agent.store, agent.name) else None

    async def act(self, requests: Sequence[object]) -> None:
        take_in(self.agent)
        if MemoryKeeper.role in self.agent.roles:
            reconsider(self.agent, MemoryKeeper.role)


class MemoryKeeper(Thinker):
    role = "memory"

    @classmethod
    def serves(cls, agent: Agent) -> bool:
        return agent.settings[MEMORY].enabled and agent.settings[MEMORY].keeper

    @property
    def model(self) -> str | None:
        return self.agent.settings[MEMORY].model

    def needed_at(self) -> Instant | None:
        agent, settings = self.agent, self.agent.settings[MEMORY]
        night = dawns(agent.society).next_after(self._last_dawn()) + _AFTER_THE_DREAM
        batch = keeper.due(agent.store, agent.name, settings.batch, settings.wait)
        return night if batch is None else min(batch, night)

    async def think(self) -> str:
        """One batch. If none is left from before the dawn, the night's work."""
        agent, store, meter = self.agent, self.agent.store, self.agent.society.meter
        echoes = Echoes(store, agent.name, _briefing(agent))
        dawn = last_due(
            dawns(agent.society), self._last_dawn(), agent.clock.now() - _AFTER_THE_DREAM
        )
        oldest = keeper.due(store, agent.name, batch=1, wait=0)
        if dawn is None or (oldest is not None and oldest <= dawn):
            job = keeper.Keeper(agent.name, agent.settings[MEMORY].batch, echoes)
            return await run_once(job, store, meter, agent.account(self.model))
        night = Night(agent.name, dawn, echoes)
        store.transact(night.tidy)
        pulse = await run_once(night, store, meter, agent.account(self.model))
        store.transact(night.finish)
        return f"night: {pulse}"

    def _last_dawn(self) -> Instant:
        store, name = self.agent.store, self.agent.name
        return PROGRESS.get(store, name).dawn or LIFE.get(store, name).born or 0
