"""An entry's id, such as `Bo#12`, in a text: it is a source, and a note brings the entry along."""

import re
from collections.abc import Iterator
from itertools import islice

from habitat.agent import shown, voice
from habitat.life.sections import shortened
from habitat.records import distrust, journal
from habitat.records.journal import Entry
from habitat.settings.load import fold
from habitat.sources import is_outside
from society import ext
from society.features.conversations import threads

_NUMBER = re.compile(r"#(\d{1,9})(?!\d)")
_LONGEST_NAME = 80
_MOST_CITED, _MOST_BROUGHT = 20, 3


def may_read(agent: ext.Agent, author: str) -> bool:
    peers = agent.peers_read
    return author == agent.name or peers is None or author in peers


def ids_in(agent: ext.Agent, text: str) -> Iterator[tuple[str, int]]:
    """Yield the author and number of each id. A name may have spaces, or no space before it."""
    groups = agent.society.config.groups
    for found in islice(_NUMBER.finditer(text), _MOST_CITED):
        before = text[max(found.start() - _LONGEST_NAME, 0) : found.start()]
        before = before.removesuffix(" ").removesuffix("'s journal")  # As the record puts it.
        for start in range(len(before)):
            is_mid_word = start and before[start - 1].isascii() and before[start - 1].isalnum()
            if not is_mid_word and len(named := groups.get(fold(before[start:]), ())) == 1:
                yield named[0], int(found[1])
                break


def cited_in(agent: ext.Agent, text: str) -> list[Entry]:
    """Return the entries that a text cites, of those that exist and that the agent may read."""
    ids = (each for each in dict.fromkeys(ids_in(agent, text)) if may_read(agent, each[0]))
    return [entry for each in ids if (entry := journal.find(agent.store, *each))]


async def note_sources(draft: ext.Draft, step: ext.Step) -> None:
    """Make what the wake's entry cites its sources, for `society why`. It holds no call back."""
    if step.tool.spec.closing and "#" in (text := getattr(step.arguments, "journal", "")):
        cited = (entry.id for entry in cited_in(draft.agent, text))
        draft.sources += [source for source in cited if source not in draft.sources]


def label(draft: ext.Draft, entry: Entry, remark: str = "") -> str:
    mine, theirs = voice.labels(draft)
    who = mine if entry.agent == draft.agent.name else theirs
    if stranger := distrust.heard_in(draft.agent.store, entry, distrust.DistrustKind.QUOTED):
        remark += f", repeating words of {ext.quote(stranger)}"
    return f"{who}, entry {entry.id}, {voice.when(draft, entry.time)}{remark}:"


def _gather(draft: ext.Draft) -> ext.Content | None:
    # A stranger could otherwise have any entry put before a model that then talks to them.
    texts = [p.text for p in threads.news(draft) if "#" in p.text and not is_outside(p.origin)]
    if not texts:
        return None
    in_sight = {*draft.shown(shown.JOURNAL), *draft.shown(shown.PEERS)}
    cited = dict.fromkeys(entry for text in texts for entry in cited_in(draft.agent, text))
    entries = [e for e in cited if e not in in_sight and not draft.exposure.hides("", [e.id])]
    lines = []
    for entry in entries[:_MOST_BROUGHT]:
        text, remark = shortened(draft, entry.text, entry.agent)
        lines.append(ext.Line(label(draft, entry, remark), text, entry.time, rests_on=[entry.id]))
    return (
        ext.Content("Entries that are cited to you", lines, entries[:_MOST_BROUGHT])
        if lines
        else None
    )


SECTION = ext.Section("cited entries", ext.Place.RECORD, 20, _gather)
