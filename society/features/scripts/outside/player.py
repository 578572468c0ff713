"""An outside mind at play: urged on whenever it stops, warned, and then reset."""

from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.records.life import RHYTHM
from society.features.embodiment import play_sessions
from society.features.embodiment.play import Playing
from society.features.scripts.outside import briefing
from society.features.scripts.outside.mind import Outsider
from society.features.scripts.outside.turn import Conversation, OutsideEnding, OutsideTurn


class OutsidePlayer(Playing, Outsider):
    def __init__(self, agent: Agent) -> None:
        super().__init__(agent)
        self._stretch = 0
        self._is_warned = False
        self._instructions = ""
        self._conversation: Conversation | None = None

    async def _run(self, draft: Draft) -> OutsideEnding:
        agent = self.agent
        stretch = play_sessions.current(agent) or await play_sessions.begin(agent)
        if stretch.number != self._stretch:
            self._stretch, self._is_warned, self._conversation = stretch.number, False, None
        if RHYTHM.get(agent.store, agent.name).failures > 1:  # What it resumes may be the cause.
            self._conversation = None
        is_new, until = self._conversation is None, stretch.ends
        cues = [play_sessions.opening(agent)] if is_new else []
        if stretch.warn_at is not None and not self._is_warned:
            if agent.clock.now() < stretch.warn_at:
                until = stretch.warn_at
            else:
                cues.append(play_sessions.warning(agent))
                self._is_warned = True
        cue = "\n".join(cues) or play_sessions.urging(agent)
        told = await briefing.compose(draft, cue, None if is_new else self._instructions)
        ending = await OutsideTurn(draft, self._mind).run(told, self._conversation, until)
        self._instructions, self._conversation = told.instructions, ending.conversation
        return ending
