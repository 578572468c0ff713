"""What the prompts of a life may name. It seldom changes, so it is worked out only when it does."""

from actors.time import spell
from habitat import games
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.section import Line
from habitat.agent.voice import LABELS
from habitat.prompts import Prompt
from habitat.store.db import Cache

_UNPAID = {"being": "you die", "assistant": "you are not run again"}
_READERS = {
    True: "Peers may read your whole journal, but not your carry_forward, files or notes to "
    "others. The operator can read everything.",
    False: "Whoever reads your journal sees all of it. The operator can read everything.",
}
_UNREAD = "No peer reads your journal. The operator can read everything."
_KNOWN = Cache[dict[str, "Situation"]](lambda _: {})


class Situation:
    def __init__(self, agent: Agent, has_peers: bool, is_a_player: bool, is_unread: bool) -> None:
        self._settings = settings = agent.settings
        self._company = has_peers, is_a_player, is_unread
        self._lines: dict[str, Line] = {}
        self.is_a_player = is_a_player
        self.chooses_its_sleep = not games.has_no_say_in_its_sleep(agent)
        shortest, longest = map(spell, settings.heartbeat_bounds)
        mine, theirs = LABELS[settings.wake.labels]
        self._values = {
            "rest": f" You may sleep from {shortest} to {longest}." * self.chooses_its_sleep,
            "idle": " A line in your journal and nothing else is a good wake." * (not is_a_player),
            "spine": settings.spine,
            "shortest": shortest,
            "longest": longest,
            "self_label": mine,
            "other_label": theirs,
            "unpaid": _UNPAID[settings.wake.framing],
            "society": ", in a small society of others like you" * has_peers,
            "others": ", among a few others" * has_peers,
            "assistants": ", deployed beside other assistants" * has_peers,
            "readers": _UNREAD if is_unread else _READERS[has_peers],
            "night": "Each night you dream over your journal." * settings.dreams.enabled,
        }

    @staticmethod
    def of(draft: Draft) -> "Situation":
        if (known := draft.states.get(Situation)) is None:
            agent, all_known = draft.agent, _KNOWN.of(draft.agent.store)
            is_a_player = games.is_a_player(agent)
            company = agent.has_peers, is_a_player, is_a_player and _is_unread(agent)
            known = all_known.get(agent.name)
            if known is None or known._settings is not agent.settings or known._company != company:
                known = all_known[agent.name] = Situation(agent, *company)
            draft.states[Situation] = known
        return known

    def render(self, draft: Draft, prompt: Prompt, **values: str) -> str:
        agent, small = draft.agent, draft.engine.small
        return prompt.render(agent.store, agent.name, small=small, **self._values, **values)

    def line(self, draft: Draft, prompt: Prompt) -> Line:
        """Return a prompt that needs no more values. The operator may edit it at any time."""
        template = prompt.template(draft.agent.store, draft.agent.name, draft.engine.small)
        if template not in self._lines:
            self._lines[template] = Line(self.render(draft, prompt))
        return self._lines[template]


def _is_unread(agent: Agent) -> bool:
    """Return whether no peer is shown journals, or has the tool to look one up."""
    peers = (peer.settings for peer in agent.society.agents.values() if peer is not agent)
    return not any(p.reads or p.wake.tools is None or "read_journal" in p.wake.tools for p in peers)
