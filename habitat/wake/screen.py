"""Every section of a prompt passes through here, so that none can show a stranger unnoticed."""

from dataclasses import replace
from operator import attrgetter

from habitat.agent import quoting
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Line
from habitat.records import talk
from habitat.sources import is_outside

_origin = attrgetter("origin")


def screened(draft: Draft, content: Content) -> Content | None:
    """Without what this wake may not see. The rest counts as read, whether or not it fits."""
    if not draft.exposure.is_possible and ":" not in "".join(map(_origin, content.lines)):
        return content
    kept = [index for index, line in enumerate(content.lines) if _passes(draft, line)]
    if len(kept) == len(content.lines):
        return content
    if not kept:
        return None
    facts = content.facts
    if isinstance(facts, list) and len(facts) == len(content.lines):
        facts = [facts[index] for index in kept]
    return replace(content, lines=[content.lines[index] for index in kept], facts=facts)


def _passes(draft: Draft, line: Line) -> bool:
    exposure, is_news = draft.exposure, bool(line.sources)
    if is_news and is_outside(line.origin) and not exposure.meet(line.origin, line.sources):
        draft.effects += [line.on_read] if line.on_read else []
        return False
    rests_on = (*line.sources, *line.rests_on)
    if not exposure.admits(line.quoted or line.text, line.origin, rests_on, is_news=is_news):
        return False
    if is_news and is_outside(line.origin):
        for label in _labels(draft, line):
            exposure.read(label, line.origin, is_news=True)
    return True


def _labels(draft: Draft, line: Line) -> list[str]:
    """A speaker's name and a thread's title have room for an order too."""
    kind, _, number = line.sources[0].partition(":")
    said = talk.find(draft.agent.store, int(number)) if kind == "message" else None
    labels: tuple[str | None, ...] = (said.name, said.title) if said else ()
    if line.origin.startswith("bridge:"):  # There, the name is part of the origin.
        labels = (line.origin.removeprefix("bridge:").rpartition("@")[0],)
    return [label for label in labels if label and quoting.is_distinctive(label)]
