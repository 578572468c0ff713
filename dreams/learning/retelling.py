"""A past wake as the critic reads it: the notes that it was shown, its acts, and its entry."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from dreams.learning.activity import PastWake
from habitat.memory.deeds import LOOKING
from habitat.model.replies import InvalidReply, parse_object
from habitat.money.ledger import dollars
from habitat.records import actions
from habitat.records.actions import Act
from habitat.store.db import Db
from habitat.text import abridge, clip, estimate_tokens, quote, to_json

_TELLINGS = {"message": "messages", "item": "items"}
_NO_ACTS = ("sleep", "read_page")
_LONGEST_TEXT = 700
"""Tokens, of one entry, note, call or result. Only a file or a page is longer, as a rule."""
_SHORTEST_TEXT = 40
_LOOKED_UP = 150
"""Tokens of a look-up's result. The entry says what the agent made of it."""


class Note(NamedTuple):
    origin: str
    text: str


class Retelling(NamedTuple):
    text: str
    notes: Sequence[Note]
    """Here so that distrust follows whoever wrote them."""


def retell(db: Db, wake: PastWake, tokens: int) -> Retelling:
    """Return the whole wake if it fits. Otherwise its longest texts lose their middles.

    If that is not enough, acts are left out, and those that failed are the last to go.
    """
    notes = list(_notes(db, wake))
    done = actions.of_entry(db, wake.entry, lambda tool: tool not in _NO_ACTS) if wake.acts else ()
    repeats = [list(same) for _, same in groupby(done, key=lambda act: act[1:])]
    longest, most = _LONGEST_TEXT, max(len(repeats), len(notes))
    while estimate_tokens(text := _written(wake, notes, repeats, longest, most)) > tokens and most:
        if longest > _SHORTEST_TEXT:
            longest = max(longest * 3 // 4, _SHORTEST_TEXT)
        else:
            most = most * 3 // 4
    if not most:
        text = _written(wake, notes, repeats, min(longest, max(tokens - 40, 10)), most)
    return Retelling(text, notes)


def _notes(db: Db, wake: PastWake) -> Iterator[Note]:
    cited = (source.partition(":") for source in wake.shown)
    rows = {(kind, int(row)) for kind, _, row in cited if kind in _TELLINGS}
    for kind, row in sorted(rows):
        found = db.row(f"SELECT origin, text FROM {_TELLINGS[kind]} WHERE id = ?", row)
        if found and found[0] != wake.entry.agent:
            yield Note._make(found)


def _arguments(act: Act, tokens: int) -> str:
    """Return them as JSON on one line, since to quote JSON doubles its escapes."""
    try:
        text = to_json(parse_object(act.arguments))
    except (InvalidReply, ValueError):
        return quote(abridge(act.arguments, tokens))
    return text if estimate_tokens(text) <= tokens else quote(abridge(text, tokens))


def _written(
    wake: PastWake, notes: list[Note], repeats: list[list[Act]], longest: int, most: int
) -> str:
    def said(text: str) -> str:
        return quote(abridge(text, longest))

    lines = [f"Entry {wake.entry.number}, {dollars(wake.micro_usd)}"]
    lines += [f"  From {quote(clip(note.origin, 20))}: {said(note.text)}" for note in notes[:most]]
    if len(notes) > most:
        lines.append(f"  ({len(notes) - most} more notes are left out.)")
    kept = sorted(sorted(repeats, key=lambda same: (not same[0].failed, -same[0].id))[:most])
    for act, *again in kept:
        lead = ("Failed" if act.failed else "Did") + f" {len(again) + 1} times" * bool(again)
        result = abridge(act.result, _LOOKED_UP) if act.tool in LOOKING else act.result
        lines.append(f"  {lead}: {act.tool} {_arguments(act, longest)} → {said(result)}")
    if unshown := sum(map(len, repeats)) - sum(map(len, kept)):
        lines.append(f"  ({unshown} more acts are left out.)")
    return "\n".join([*lines, f"  Journal: {said(wake.entry.text)}"])
