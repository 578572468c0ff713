"""Fitting the sections of a prompt under a hard cap."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from operator import attrgetter, itemgetter
from typing import NamedTuple

from actors.time import Instant
from habitat.agent.section import Line, Place
from habitat.model.protocol import Block
from habitat.text import clip, estimate_tokens
from habitat.wake.gathering import Gathered

RECORD_HEADING = "What has happened, oldest first"
_STABLE_SHARE = 0.55
_LEFT_OUT_TOKENS = 60
_QUESTION_SHARE, _MESSAGE_SHARE = 0.6, 0.75
"""The most that each may reserve of the room that is left."""
_STUB_TOKENS = 40
_STABLE, _RECORD = Place.STABLE, Place.RECORD
_RECORD_HEADING_TOKENS = estimate_tokens(RECORD_HEADING) + 2
_need, _remark, _lines, _time = map(attrgetter, ("need", "remark", "content.lines", "time"))
_name, _precedence = attrgetter("section.name"), attrgetter("section.precedence")


class Fitted(NamedTuple):
    stable: tuple[Block, ...]
    fresh: tuple[Block, ...]
    shown: list[Line]
    shortened: list[Gathered]
    """The stable sections that did not fit whole."""
    settled_lines: int
    """How many lines open `fresh` before the first that is news."""


def fit(parts: Sequence[Gathered], tokens: int, *, merged: bool) -> Fitted:
    """The stable sections have a pool of their own, so that news never changes them."""
    stable: list[Gathered] = []
    fresh: list[Gathered] = []
    for part in parts:
        (stable if part.section.place is _STABLE else fresh).append(part)
    _add_headings(stable)
    _add_headings(fresh)
    stable_tokens = min(sum(map(_need, stable)), int(tokens * _STABLE_SHARE))
    first = _cut_all(stable, stable_tokens)
    second = _cut_all(fresh, tokens - stable_tokens - _RECORD_HEADING_TOKENS)
    record, blocks = [], []
    for part in second:
        if merged and part.section.place is _RECORD:
            record.append(part)
        else:
            blocks.append(_block(part))
    if record:
        blocks.insert(0, _merge(record))
    shown = list(chain.from_iterable(map(_lines, first + second)))
    opening = record or [part for part in second[:1] if part.section.place is _RECORD]
    return Fitted(
        tuple(map(_block, first)),
        tuple(blocks),
        shown,
        _shortened(stable, first),
        _settled_lines(opening),
    )


def _settled_lines(record: Sequence[Gathered]) -> int:
    """The heading, and what is older than all the news. The next wake will show those again."""
    lines = list(chain.from_iterable(map(_lines, record)))
    news = [line.time for line in lines if line.sources or line.on_read]
    settled = bisect_left(sorted(map(_time, lines)), min(news)) if news else len(lines)
    return settled and settled + 1


def _add_headings(parts: list[Gathered]) -> None:
    """Give its name as a heading to a section whose text would stand under another's.

    The closing words are left bare, since a small model answers what it has read last.
    """
    is_under_one = False
    for place, part in enumerate(parts):
        if part.content.heading:
            is_under_one = True
        elif is_under_one and part.section.place is not Place.CLOSING:
            named = replace(part.content, heading=part.section.name.capitalize())
            parts[place] = Gathered.of(part.section, named)


def _shortened(parts: list[Gathered], cuts: list[Gathered]) -> list[Gathered]:
    if parts == cuts:
        return []
    kept = {cut.section.name: cut.texts for cut in cuts}
    return [part for part in parts if kept.get(part.section.name) != part.texts]


def _cut_all(parts: list[Gathered], tokens: int) -> list[Gathered]:
    """The least hungry are served first, and pass on what they leave of their share."""
    if sum(map(_need, parts)) > tokens:
        shares = sum(part.section.share for part in parts)
        messages = sorted(filter(_precedence, parts), key=_precedence, reverse=True)
        reserved = _reserved(parts, messages, tokens)
        tokens -= reserved.total()
        cuts = {}
        for part in sorted(parts, key=lambda p: (p.need - reserved[_name(p)]) / p.section.share):
            room = reserved[_name(part)] + tokens * part.section.share // shares
            # A message that is shown counts as read, so a later one waits rather than be a stub.
            may_wait = bool(_precedence(part)) and part is not messages[0]
            cut = cuts[_name(part)] = _cut(part, room, _STUB_TOKENS if may_wait else 0)
            tokens -= cut.need - reserved[_name(part)]
            shares -= part.section.share
        parts = [cuts[_name(part)] for part in parts]
    return [part for part in parts if part.texts or part.remark]


def _reserved(parts: list[Gathered], messages: list[Gathered], tokens: int) -> Counter[str]:
    """Return the room set aside for the wake's question, the messages to answer, and the time."""
    reserved: Counter[str] = Counter()
    if not messages:
        return reserved
    closing = [part for part in reversed(parts) if part.section.place is Place.CLOSING]
    claims = [(part, part.need, _QUESTION_SHARE) for part in closing]
    claims[1:1] = [(part, _need_of_first(part), _MESSAGE_SHARE) for part in messages]
    for part, need, share in claims:
        reserved[_name(part)] = min(need, int((tokens - reserved.total()) * share))
    return reserved


def _need_of_first(part: Gathered) -> int:
    """Return the room in which `_cut` keeps the first line whole."""
    need = part.need - sum(line.tokens for line in part.content.lines[1:])
    return min(part.need, need + min(_LEFT_OUT_TOKENS, need // 3 + 1))


def _cut(part: Gathered, tokens: int, stub: int) -> Gathered:
    """The same with only its first lines. A line is not cut to fewer words than `stub` tokens."""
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
    if not texts and content.lines:
        least = stub + estimate_tokens(content.lines[0].text) if stub else 8
        if room > least and (text := content.lines[0].clipped(room - 1)):
            texts, room = [text], 0
    remark = ""
    if content.left_out and for_remark > 4:
        remark = clip(content.left_out(content.lines[len(texts) :]), for_remark)
    content = replace(content, lines=content.lines[: len(texts)])
    return Gathered(part.section, content, texts, remark, tokens - room if texts or remark else 0)


def _block(part: Gathered) -> Block:
    heading = part.content.heading
    texts = _by_time([part]) if part.section.place is _RECORD else part.texts
    lines = (heading and f"# {heading}", *texts, part.remark)
    return Block(part.section.name, tuple(filter(None, lines)))


def _merge(parts: Sequence[Gathered]) -> Block:
    lines = (f"# {RECORD_HEADING}", *_by_time(parts), *map(_remark, parts))
    return Block("record", tuple(filter(None, lines)))


def _by_time(parts: Sequence[Gathered]) -> Iterable[str]:
    timed: list[tuple[Instant, str]] = []
    for part in parts:
        timed += zip(map(_time, part.content.lines[::-1]), part.texts[::-1], strict=True)
    timed.sort(key=itemgetter(0))
    return map(itemgetter(1), timed)
