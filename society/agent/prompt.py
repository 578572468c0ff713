"""Fitting the sections of a prompt under a hard cap."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter, itemgetter
from typing import NamedTuple

from habitat.model import Block
from habitat.text import clip, estimate_tokens
from society.agent.draft import Draft
from society.agent.section import Content, Line, Place, Section
from society.context import Agent, until_settings_change
from society.trust.screen import screened

RECORD_HEADING = "What has happened, oldest first"
_STABLE_SHARE = 0.55
_LEFT_OUT_TOKENS = 60
_STABLE, _RECORD = Place.STABLE, Place.RECORD
_need = attrgetter("need")


@dataclass(slots=True)
class Gathered:
    section: Section
    content: Content
    texts: list[str]
    remark: str
    """The word on what was left out before it came to us."""
    need: int

    @classmethod
    def of(cls, section: Section, content: Content) -> "Gathered":
        remark = content.left_out(()) if content.left_out else ""
        texts, need = [], estimate_tokens(content.heading + remark) + 4
        for line in content.lines:
            texts.append(line.whole)
            need += line.tokens
        return cls(section, content, texts, remark, need)


class Fitted(NamedTuple):
    stable: tuple[Block, ...]
    fresh: tuple[Block, ...]
    shown: list[Line]
    shortened: list[Gathered]
    """The stable sections that did not fit whole."""


async def gather(draft: Draft, sections: Iterable[Section] | None = None) -> list[Gathered]:
    """Every capability's sections, unless some are named."""
    gathered = []
    for section in _sections_of(draft.agent) if sections is None else sections:
        if (content := section.gather(draft)) is None:
            continue
        if not isinstance(content, Content):
            content = await content
        if content is not None and (content := screened(draft, content)) is not None:
            draft.facts[section.name] = content.facts
            gathered.append(Gathered.of(section, content))
    return sorted(gathered, key=attrgetter("section.place"))


@until_settings_change
def _sections_of(agent: Agent) -> list[Section]:
    return [section for each in agent.capabilities for section in each.sections]


def fit(parts: Sequence[Gathered], tokens: int, *, merged: bool) -> Fitted:
    """The stable sections have a pool of their own, so that news never changes them."""
    stable = [part for part in parts if part.section.place == _STABLE]
    fresh = [part for part in parts if part.section.place != _STABLE]
    stable_tokens = min(sum(map(_need, stable)), int(tokens * _STABLE_SHARE))
    fresh_tokens = tokens - stable_tokens - estimate_tokens(RECORD_HEADING) - 2
    first, second = _cut_all(stable, stable_tokens), _cut_all(fresh, fresh_tokens)
    record = [part for part in second if part.section.place == _RECORD] if merged else []
    blocks = [_merge(record)] if record else []
    blocks += [_block(part) for part in second if not record or part.section.place != _RECORD]
    shown = [line for part in first + second for line in part.content.lines]
    whole = {part.section.name: part.texts for part in first}
    shortened = [part for part in stable if whole.get(part.section.name) != part.texts]
    return Fitted(tuple(map(_block, first)), tuple(blocks), shown, shortened)


def _cut_all(parts: list[Gathered], tokens: int) -> list[Gathered]:
    """The least hungry are served first, and pass on what they leave of their share."""
    if sum(map(_need, parts)) > tokens:
        shares = sum(part.section.share for part in parts)
        cuts = {}
        for part in sorted(parts, key=lambda part: part.need / part.section.share):
            cut = cuts[part.section.name] = _cut(part, tokens * part.section.share // shares)
            tokens -= cut.need
            shares -= part.section.share
        parts = [cuts[part.section.name] for part in parts]
    return [part for part in parts if part.texts or part.remark]


def _cut(part: Gathered, tokens: int) -> Gathered:
    """The same with only its first lines."""
    content = part.content
    if part.need <= tokens:
        return part
    for_remark = min(_LEFT_OUT_TOKENS, tokens // 4) if content.left_out else 0
    room = tokens - estimate_tokens(content.heading) - 4 - for_remark
    kept = 0
    while kept < len(part.texts) and content.lines[kept].tokens <= room:
        room -= content.lines[kept].tokens
        kept += 1
    texts = part.texts[:kept]
    if not texts and content.lines and room > 8 and (text := content.lines[0].clipped(room - 1)):
        texts, room = [text], 0
    remark = ""
    if content.left_out and for_remark > 4:
        remark = clip(content.left_out(content.lines[len(texts) :]), for_remark)
    content = replace(content, lines=content.lines[: len(texts)])
    return Gathered(part.section, content, texts, remark, tokens - room if texts or remark else 0)


def _block(part: Gathered) -> Block:
    heading = part.content.heading
    texts = _by_time([part]) if part.section.place == _RECORD else part.texts
    lines = (heading and f"# {heading}", *texts, part.remark)
    return Block(part.section.name, tuple(filter(None, lines)))


def _merge(parts: Sequence[Gathered]) -> Block:
    lines = (f"# {RECORD_HEADING}", *_by_time(parts), *[part.remark for part in parts])
    return Block("record", tuple(filter(None, lines)))


def _by_time(parts: Sequence[Gathered]) -> list[str]:
    timed = [
        (line.time, text)
        for part in parts
        for line, text in zip(part.content.lines[::-1], part.texts[::-1], strict=True)
    ]
    return [text for _, text in sorted(timed, key=itemgetter(0))]
