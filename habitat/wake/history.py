"""Keeping a wake's conversation within its room."""

from collections.abc import Sequence
from dataclasses import replace

from habitat.model.protocol import Turn, turn_texts
from habitat.text import clip, estimate_tokens

TRIMMED = "(Your earlier steps in this wake are left out for want of room. They did happen.)"


def size(turn: Turn) -> int:
    return sum(map(estimate_tokens, turn_texts(turn)))


def trim(turns: Sequence[Turn], tokens: int) -> tuple[Turn, ...]:
    """The newest turns that fit. A turn goes whole, so no call is parted from its result."""
    if sum(map(size, turns)) <= tokens:
        return tuple(turns)
    kept: list[Turn] = []
    for turn in reversed(turns):
        if not kept and size(turn) > tokens:
            turn = _shortened(turn, tokens)
        tokens -= size(turn)
        if tokens < 0:
            break
        kept.append(turn)
    return tuple(reversed(kept))


def _shortened(turn: Turn, tokens: int) -> Turn:
    turn = replace(turn, reply=replace(turn.reply, echo=None))
    bare = replace(turn, results=tuple(replace(result, text="") for result in turn.results))
    each = (tokens - size(bare)) // max(len(turn.results), 1) - 1
    return replace(turn, results=tuple(replace(r, text=clip(r.text, each)) for r in turn.results))
