"""What the features that serve an agent bring to one of its wakes: sections, tools and guards.

Most features serve everyone or go by settings, and so do most sections. Only the rest are asked at
each wake, and the lists are drawn up once for each way in which they answer.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter

from habitat.agent.by_settings import BySettings
from habitat.agent.context import Agent, everyone
from habitat.agent.draft import Draft
from habitat.agent.section import Section
from habitat.feature import Feature, Features, features_of
from habitat.records import percepts


class Kit:
    def __init__(self, features: Sequence[Feature]) -> None:
        listed = in_order([section for each in features for section in each.sections])
        self._sections = sorted(listed, key=attrgetter("is_last"))
        self._choosy = [each for each in self._sections if each.concerns is not everyone]
        self._chosen = lru_cache(maxsize=256)(self._choose)
        self.tools = [each.tools for each in features if each.tools is not Feature.tools]
        self.guards = [each.guard for each in features if each.guard]

    @staticmethod
    def of(draft: Draft) -> "Kit":
        if Kit not in draft.states:
            draft.states[Kit] = kit_for(draft.agent)
        kit: Kit = draft.states[Kit]
        return kit

    def sections(self, agent: Agent) -> Sequence[Section]:
        """Return those that may have something to say to the agent now, in the order to ask."""
        kinds = percepts.kinds_waiting(agent.store, agent.name)
        return self._chosen(kinds, *[bool(each.concerns(agent)) for each in self._choosy])

    def _choose(self, kinds: frozenset[str], *concerned: bool) -> Sequence[Section]:
        idle = [each for each, yes in zip(self._choosy, concerned, strict=True) if not yes]
        awaited = (each for each in self._sections if each.awaits is None or each.awaits in kinds)
        return tuple(each for each in awaited if each not in idle)


def kit_for(agent: Agent) -> Kit:
    features = _settled(agent)
    return _kit(features, *[bool(each.serves(agent)) for each in features.choosy])


@lru_cache(maxsize=64)
def _kit(features: Features, *serving: bool) -> Kit:
    idle = [each for each, yes in zip(features.choosy, serving, strict=True) if not yes]
    return Kit([each for each in features if each not in idle])


@BySettings
def _settled(agent: Agent) -> Features:
    """Return the features and sections that the agent's settings do not rule out."""
    features = features_of(agent.society)
    asked = _by_settings(features)
    return _without(features, frozenset([each for each in asked if not each.find(agent)]))


@lru_cache(maxsize=8)
def _by_settings(features: Features) -> list[BySettings[bool]]:
    asked = [each.serves for each in features]
    asked += [section.concerns for each in features for section in each.sections]
    return [each for each in asked if isinstance(each, BySettings)]


@lru_cache(maxsize=64)
def _without(features: Features, refused: frozenset[BySettings[bool]]) -> Features:
    def answered(ask: Callable[[Agent], bool]) -> Callable[[Agent], bool]:
        return everyone if isinstance(ask, BySettings) else ask

    def sections_of(feature: Feature) -> list[Section]:
        kept = (each for each in feature.sections if each.concerns not in refused)
        return [replace(each, concerns=answered(each.concerns)) for each in kept]

    kept = (each for each in features if each.serves not in refused)
    return Features(
        replace(each, serves=answered(each.serves), sections=sections_of(each)) for each in kept
    )


def in_order(sections: Sequence[Section]) -> list[Section]:
    """Return them as listed, except that each stands just before the one that it names."""
    first: dict[str | None, int] = {sections[n].name: n for n in reversed(range(len(sections)))}

    def position(number: int) -> list[int]:
        path = [number, len(sections)]  # The end mark puts it after those that precede it.
        while (name := sections[path[0]].before) in first and first[name] not in path:
            path.insert(0, first[name])
        return path

    return [sections[number] for number in sorted(range(len(sections)), key=position)]
