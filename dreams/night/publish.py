"""The operator's morning digest of all that has happened since the last."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from actors.schedule import last_due
from actors.time import MINUTE, SECOND, Duration, Instant
from dreams.night import records
from habitat.agent.context import SOCIETY_ACTORS, Society
from habitat.agent.job_actor import LONGEST_WAIT, is_busy
from habitat.agent.triggers import dawns
from habitat.money import calls, ledger
from habitat.money.ledger import dollars
from habitat.records import documents, events, journal, messages
from habitat.records.life import LIFE
from habitat.sources import OPERATOR, SOCIETY
from habitat.store.db import Db, Txn
from habitat.store.state import EVERYONE, Slot
from habitat.text import clip

PUBLISHER = f"{SOCIETY_ACTORS}/publish"

_MOST_LISTED = 50
_MARKUP = re.compile(r"[\\`*_<>\[\]|&~]")


class Published(NamedTuple):
    dawn: Instant = 0
    dream: int = 0
    message: int = 0
    event: int = 0
    real_spend: int = 0


PUBLISHED = Slot[Published]("published", Published, Published())


class Publisher:
    """The actor that writes each digest. A slow or late dream holds it back, up to a point."""

    def __init__(self, society: Society, offset: Duration, after: str) -> None:
        self._offset = offset
        self._after = after
        self._society = society
        self._made = society.clock.now()

    def due(self) -> Instant | None:
        society, now = self._society, self._society.clock.now()
        dawn = self._unpublished_dawn()
        if dawn is None:
            return dawns(society).next_after(self._published_through()) + self._offset
        waited = now - (dawn if society.virtual else max(dawn, self._made))
        if waited < LONGEST_WAIT and any(is_busy(a, self._after) for a in society.agents.values()):
            return now + (MINUTE - waited % MINUTE if society.virtual else SECOND)
        return now

    async def act(self, requests: Sequence[object]) -> None:
        society = self._society
        if (dawn := self._unpublished_dawn()) is not None:
            models = {name: agent.settings.model for name, agent in society.agents.items()}
            society.store.transact(publish, dawn, records.night_of(dawn, society.zone), models)

    def _published_through(self) -> Instant:
        return PUBLISHED.get(self._society.store).dawn or self._society.started

    def _unpublished_dawn(self) -> Instant | None:
        ripe = self._society.clock.now() - self._offset
        return last_due(dawns(self._society), self._published_through(), ripe)


def publish(txn: Txn, dawn: Instant, night: str, models: Mapping[str, str]) -> None:
    """Write the digest. `models` names the model of each agent."""
    last = PUBLISHED.get(txn)
    dreams = records.after(txn, last.dream)
    spend = calls.real_spend(txn)
    notes = messages.to(txn, OPERATOR, last.message, -1)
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
    """Return one line that a Markdown viewer shows as written, and fetches nothing for."""
    return _MARKUP.sub(r"\\\g<0>", clip(" ".join(text.split()), 300))
