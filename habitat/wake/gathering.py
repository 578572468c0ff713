"""Asking each section of a wake's prompt for what it has to say."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from habitat.agent.context import Agent, until_settings_change
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Section
from habitat.feature import features_serving
from habitat.model.protocol import Block
from habitat.records import documents, percepts
from habitat.store.state import EVERYONE
from habitat.text import estimate_tokens
from habitat.wake.screen import screened

_place = attrgetter("section.place")


@dataclass(slots=True)
class Gathered:
    section: Section
    content: Content
    texts: list[str]
    remark: str
    """The word on what was left out before it came to us."""
    need: int
    block: Block | None = None
    """Once it has been made."""

    @classmethod
    def of(cls, section: Section, content: Content) -> "Gathered":
        remark = content.left_out(()) if content.left_out else ""
        texts, need = [], estimate_tokens(content.heading + remark) + 4
        for line in content.lines:
            texts.append(line.whole)
            need += line.tokens
        return cls(section, content, texts, remark, need)


class _Plan(NamedTuple):
    made_from: tuple[object, ...]
    steps: list[Section | Gathered]
    """Each steady section stands as it was gathered, or not at all if it had nothing to say."""


@until_settings_change
def sections_of(agent: Agent) -> list[Section]:
    sections = (section for each in features_serving(agent) for section in each.sections)
    return [section for section in sections if section.concerns(agent)]


async def gather(draft: Draft, sections: Iterable[Section] | None = None) -> list[Gathered]:
    """For a new draft. All its agent's sections, unless some are named."""
    gathered, facts = [], draft.facts
    waiting = percepts.kinds_waiting(draft.agent.store, draft.agent.name)
    for step in _planned(draft) if sections is None else sections:
        if isinstance(step, Gathered):
            facts[step.section.name] = step.content.facts
            gathered.append(step)
        elif (not step.percept or step.percept in waiting) and (content := step.gather(draft)):
            if not isinstance(content, Content):
                content = await content
            if content and (content := screened(draft, content)):
                facts[step.name] = content.facts
                gathered.append(Gathered.of(step, content))
    return sorted(gathered, key=_place)


def _planned(draft: Draft) -> Sequence[Section | Gathered]:
    agent, store = draft.agent, draft.agent.store
    if draft.exposure.is_possible:
        return sections_of(agent)
    editions = documents.edition(store, agent.name), documents.edition(store, EVERYONE)
    made_from = *editions, draft.settings, draft.engine.name
    plan: _Plan | None = agent.derived.get(_Plan)
    if plan is None or plan.made_from != made_from:
        sections = sections_of(agent)
        steps = [_gathered_once(draft, each) if each.steady else each for each in sections]
        plan = agent.derived[_Plan] = _Plan(made_from, list(filter(None, steps)))
    return plan.steps


def _gathered_once(draft: Draft, section: Section) -> Section | Gathered | None:
    """One that quotes anybody must still be screened at every wake."""
    content = section.gather(draft)
    if not isinstance(content, Content):
        assert content is None, "a steady section cannot wait"
        return None
    return section if any(line.origin for line in content.lines) else Gathered.of(section, content)
