"""What the features that serve an agent bring to its wakes: sections, tools and guards.

Which built-in ones do goes by the config, the agent's settings and its model, so they are asked
only when one of those has changed. A plugin may go by anything, so with one, all are asked at every
wake. Agents for whom they answer alike share one kit.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from operator import attrgetter

from habitat.agent.by_settings import BySettings
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.section import Section
from habitat.feature import Feature, features_serving
from habitat.records import percepts


class Kit:
    def __init__(self, features: tuple[Feature, ...], concerning: Sequence[bool]) -> None:
        self.features = features
        listed = zip(_sections_of(*features), concerning, strict=True)
        self._sections = [section for section, concerns in listed if concerns]
        self._with_percepts = cache(self._awaiting)
        self.tools = [each.tools for each in features if each.tools is not Feature.tools]
        self.after_wakes = [each.after_wake for each in features if each.after_wake]
        self.guards = [each.guard for each in features if each.guard]

    @staticmethod
    def of(draft: Draft) -> "Kit":
        if (kit := draft.states.get(Kit)) is None:
            kit = draft.states[Kit] = kit_for(draft.agent)
        return kit

    def sections(self, agent: Agent) -> Sequence[Section]:
        """Return those that may have something to say to the agent now, in the order to ask."""
        return self._with_percepts(percepts.kinds_waiting(agent.store, agent.name))

    def _awaiting(self, kinds: frozenset[str]) -> Sequence[Section]:
        return [each for each in self._sections if each.awaits is None or each.awaits in kinds]


def kit_for(agent: Agent) -> Kit:
    return _kept(agent) if agent.society.config.plugins is None else _drawn_up(agent)


def _drawn_up(agent: Agent) -> Kit:
    features = tuple(features_serving(agent))
    return _shared(features, tuple(bool(each.concerns(agent)) for each in _sections_of(*features)))


_kept = BySettings(_drawn_up)
_shared = lru_cache(maxsize=64)(Kit)


@lru_cache(maxsize=64)
def _sections_of(*features: Feature) -> Sequence[Section]:
    listed = in_order([section for each in features for section in each.sections])
    return sorted(listed, key=attrgetter("is_last"))


def in_order(sections: Sequence[Section]) -> list[Section]:
    """Return them as listed, except that each stands just before the one that it names."""
    first: dict[str | None, int] = {sections[n].name: n for n in reversed(range(len(sections)))}

    def position(number: int) -> list[int]:
        path = [number, len(sections)]  # The end mark puts it after those that precede it.
        while (name := sections[path[0]].before) in first and first[name] not in path:
            path.insert(0, first[name])
        return path

    return [sections[number] for number in sorted(range(len(sections)), key=position)]
