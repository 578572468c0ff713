"""What an agent is told of its life at every wake. It is worded anew only when it may differ."""

from typing import NamedTuple

from actors.time import spell
from habitat import games, prompts
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Line
from habitat.agent.voice import LABELS
from habitat.prompts import Prompt
from habitat.store.db import Cache

FRAMES = {framing: Prompt("habitat.life", framing) for framing in ("being", "assistant")}
HOW = Prompt("habitat.life", "how")
QUESTION = Prompt("habitat.life", "question")

_UNPAID = {"being": "you die", "assistant": "you are not run again"}
_READERS = {
    True: "Peers may read your whole journal, but not your carry_forward, files or notes to "
    "others. The operator can read everything.",
    False: "Whoever reads your journal sees all of it. The operator can read everything.",
}
_UNREAD = "No peer reads your journal. The operator can read everything."
_LAST = Cache[dict[str, "Situation"]](lambda _: {})


class Self(NamedTuple):
    name: str
    spine: str


class Situation:
    def __init__(self, draft: Draft) -> None:
        self._agent = agent = draft.agent
        self._settings = settings = agent.settings
        self._small, self._has_peers = draft.engine.small, agent.has_peers
        self._is_overridden = prompts.are_overridden(agent.store, agent.name)
        self.is_a_player = games.is_a_player(agent)
        self.chooses_its_sleep = not games.has_no_say_in_its_sleep(agent)
        self._is_unread = self.is_a_player and _is_unread(agent)
        self._values = self._named()

        how, frame = self.line(HOW), self.line(FRAMES[settings.wake.framing])
        self.how = None if self._small else Content("", [how])
        """It names nobody and comes first, so agents share it in a provider's cache."""
        lines = [frame, how] if self._small else [frame]
        self.frame = Content("", lines, Self(settings.name, settings.spine))
        self.question = None if self._small else Content("This wake", [self.line(QUESTION)])
        """None for a small model, whose question depends on the wake."""

    @staticmethod
    def of(draft: Draft) -> "Situation":
        if (situation := draft.states.get(Situation)) is None:
            last = _LAST.of(draft.agent.store)
            if (situation := last.get(draft.agent.name)) is None or not situation._holds(draft):
                situation = last[draft.agent.name] = Situation(draft)
            draft.states[Situation] = situation
        return situation

    def line(self, prompt: Prompt, **more: str) -> Line:
        store, name = self._agent.store, self._agent.name
        return Line(prompt.render(store, name, small=self._small, **self._values, **more))

    def _holds(self, draft: Draft) -> bool:
        """The operator's own prompts are read afresh, since they may be edited at any time."""
        agent = draft.agent
        return (
            agent.settings is self._settings
            and draft.engine.small == self._small
            and agent.has_peers == self._has_peers
            and not (self._is_overridden or prompts.are_overridden(agent.store, agent.name))
            and not (self.is_a_player and _is_unread(agent) != self._is_unread)
        )

    def _named(self) -> dict[str, str]:
        """Return what any of the prompts may name."""
        settings, has_peers = self._settings, self._has_peers
        shortest, longest = map(spell, settings.heartbeat_bounds)
        mine, theirs = LABELS[settings.wake.labels]
        idle = " A line in your journal and nothing else is a good wake."
        return {
            "rest": f" You may sleep from {shortest} to {longest}." * self.chooses_its_sleep,
            "idle": "" if self.is_a_player else idle,
            "spine": settings.spine,
            "shortest": shortest,
            "longest": longest,
            "self_label": mine,
            "other_label": theirs,
            "unpaid": _UNPAID[settings.wake.framing],
            "society": ", in a small society of others like you" * has_peers,
            "others": ", among a few others" * has_peers,
            "assistants": ", deployed beside other assistants" * has_peers,
            "readers": _UNREAD if self._is_unread else _READERS[has_peers],
            "night": "Each night you dream over your journal." * settings.dreams.enabled,
        }


def _is_unread(agent: Agent) -> bool:
    """Return whether no peer is shown journals, or has the tool to look one up."""
    peers = (peer.settings for peer in agent.society.agents.values() if peer is not agent)
    return not any(p.reads or p.wake.tools is None or "read_journal" in p.wake.tools for p in peers)
