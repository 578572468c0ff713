"""The library in a wake's prompt: what is new in it, or else what was last written."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from actors.time import Instant
from habitat.store.state import Slot
from habitat.text import clip, quote
from society import ext
from society.features.library.access import View, provenance
from society.features.library.catalog import Document, Shelf

NAME = "library"
_LINES = 4
_EXCERPT_TOKENS = 50
_TOLD_THROUGH = Slot[tuple[Instant, int]]("library told through", tuple[int, int], (0, 0))
_place = attrgetter("place")


def gather(draft: ext.Draft) -> ext.Content | None:
    agent, view = draft.agent, View(draft)
    if draft.exposure.is_quiet or not any(view.counts.values()):
        return None
    told = _TOLD_THROUGH.get(agent.store, agent.name)
    newest = [
        view.catalog.standing[shelf][max(count - _LINES, 0) : count][::-1]
        for shelf, count in view.counts.items()
    ]
    # Each shelf's newest comes before any shelf's second, so that a busy one hides no other.
    latest = [own[rank] for rank in range(_LINES) for own in newest if rank < len(own)]
    news = [d for d in latest if d.place > told and d.latest.origin != agent.name][:_LINES]
    through = max(told, *map(_place, latest))
    draft.effects.append(partial(_TOLD_THROUGH.set, owner=agent.name, value=through))
    # A title that leads to a stranger is shown once, or it would make every wake a distrusted one.
    known = [
        each
        for each in latest
        if each not in news
        and not draft.exposure.distrust.of_text(each.latest.origin, [each.source])
    ]
    known = sorted(known, key=_place, reverse=True)[: _LINES - len(news)]
    lines = [*map(_news, news), *map(_reminder, known)]

    def left_out(unshown: Sequence[ext.Line]) -> str:
        count = sum(view.counts.values()) - len(lines) + len(unshown)
        return f"(It holds {count:,}{' more' if lines else ''}.)" if count else ""

    return ext.Content("The library", lines, [each.source for each in news], left_out)


def _news(document: Document) -> ext.Line:
    origin = document.latest.origin
    if document.shelf is Shelf.SHARED:
        what = f"{'begun' if document.is_new else 'revised'} by {origin}"
    else:
        what = f"{'arrived' if document.is_new else 'updated'} {provenance(document)}"
    change = document.change.removeprefix(f"# {document.title}")
    return ext.Line(
        f"- {document.source} {quote(document.title)}, just {what}, {document.length:,} words:",
        clip(" ".join(change.split()), _EXCERPT_TOKENS),
        sources=[document.source],
        origin=origin,
    )


def _reminder(document: Document) -> ext.Line:
    text = f"- {document.source} {quote(document.title)}, {provenance(document)}"
    return ext.Line(text, origin=document.latest.origin, rests_on=[document.source])
