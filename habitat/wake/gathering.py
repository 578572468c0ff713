"""Asking each section of a wake's prompt for what it has to say."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Section
from habitat.text import estimate_tokens
from habitat.wake.kit import Kit, kit_for
from habitat.wake.screen import screened

_place = attrgetter("section.place")


@dataclass(slots=True)
class Gathered:
    section: Section
    content: Content
    texts: list[str]
    remark: str
    """A line that says what the section itself has left out."""
    need: int

    @classmethod
    def of(cls, section: Section, content: Content) -> "Gathered":
        remark = content.left_out(()) if content.left_out else ""
        texts, need = [], estimate_tokens(content.heading + remark) + 4
        for line in content.lines:
            texts.append(line.whole)
            need += line.tokens
        return cls(section, content, texts, remark, need)


def sections_of(agent: Agent) -> Sequence[Section]:
    return kit_for(agent).sections(agent)


async def gather(draft: Draft, sections: Iterable[Section] | None = None) -> list[Gathered]:
    """Return what the sections say now, in prompt order. By default, ask all the agent's."""
    gathered, draft.lines = [], []
    for section in Kit.of(draft).sections(draft.agent) if sections is None else sections:
        if (content := section.gather(draft)) is None:
            continue
        if not isinstance(content, Content):
            content = await content
        if content and (content := screened(draft, content)):
            draft.facts[section.name] = content.facts
            draft.lines += content.lines
            gathered.append(Gathered.of(section, content))
    gathered.sort(key=_place)
    return gathered
