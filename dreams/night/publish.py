"""The night's second job: the operator's digest of all that has happened since the last."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from actors.time import Instant
from dreams.night import records
from habitat.money import calls, ledger
from habitat.money.ledger import dollars
from habitat.records import documents, events, journal, messages
from habitat.records.life import LIFE
from habitat.sources import OPERATOR, SOCIETY
from habitat.store.db import Db, Txn
from habitat.store.state import EVERYONE, Slot
from habitat.text import clip

_MOST_LISTED = 50
_MARKUP = re.compile(r"[\\`*_<>\[\]|&~]")


class Published(NamedTuple):
    dawn: Instant = 0
    dream: int = 0
    message: int = 0
    event: int = 0
    real_spend: int = 0


PUBLISHED = Slot[Published]("published", Published, Published())


def publish(txn: Txn, dawn: Instant, night: str, models: Mapping[str, str]) -> None:
    """`models` names what each agent thinks with."""
    last = PUBLISHED.get(txn)
    dreams = records.after(txn, last.dream)
    spend = calls.real_spend(txn)
    notes = messages.to(txn, OPERATOR, last.message, limit=-1)
    happenings = events.after(txn, last.event)
    parts = [
        f"# The morning of {night}",
        f"Real spend: {dollars(spend - last.real_spend)} more, {dollars(spend)} in all.",
        *_listed("Alerts", [f"- {_plain(e.text)}" for e in happenings if e.kind == events.ALERT]),
        *_listed(
            "Notes to you", [f"- **{_plain(note.origin)}:** {_plain(note.text)}" for note in notes]
        ),
        *_listed("Events", [f"- {_plain(e.text)}" for e in happenings if e.kind != events.ALERT]),
        *_listed("Agents", [_standing(txn, agent, model) for agent, model in models.items()]),
        *_listed("Dreams", [_dream(txn, dream) for dream in dreams]),
    ]
    path = f"digests/{night}.md"
    earlier = documents.read(txn, EVERYONE, path)  # There is one if the hour was moved.
    text = "\n\n".join(filter(None, [earlier, *parts])) + "\n"
    documents.write(txn, EVERYONE, path, text, SOCIETY, [f"dream:{d.id}" for d in dreams])
    cursors = records.last_id(txn), messages.last_id(txn), events.last_id(txn)
    PUBLISHED.set(txn, EVERYONE, Published(dawn, *cursors, spend))


def _listed(heading: str, lines: Sequence[str]) -> Iterator[str]:
    if lines:
        rest = len(lines) - _MOST_LISTED
        more = [f"- …and {rest:,} more, which `society export` gives."] if rest > 0 else []
        yield f"## {heading}"
        yield "\n".join([*lines[:_MOST_LISTED], *more])


def _standing(db: Db, agent: str, model: str) -> str:
    life = LIFE.get(db, agent)
    state = ", dead" if life.died is not None else ", paused" if life.paused else ""
    money = dollars(ledger.balance(db, agent))
    entries = journal.length(db, agent)
    return f"- **{_plain(agent)}** ({_plain(model)}): {money}, {entries} entries{state}"


def _dream(db: Db, dream: records.Dream) -> str:
    lines = [
        f"  - {records.HEADINGS[line.part]}: {_plain(line.text)} ({', '.join(line.sources)})"
        for line in records.lines_of(db, dream.id)[:10]
    ]
    return "\n".join([f"- **{_plain(dream.agent)}**{' (late)' * dream.late}", *lines])


def _plain(text: str) -> str:
    """One line that a Markdown viewer shows as written, and fetches nothing for."""
    return _MARKUP.sub(r"\\\g<0>", clip(" ".join(text.split()), 300))
