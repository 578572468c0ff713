"""What has been said and has happened in a society since one last looked."""

from typing import NamedTuple

from actors.time import Instant
from dreams.night import records
from habitat.records import events, journal, messages
from habitat.store.db import Db


class FeedItem(NamedTuple):
    time: Instant
    kind: str
    """`journal`, `note`, `dream`, or the kind of an event."""
    agent: str | None
    text: str
    about: str = ""
    """An entry's id, a note's recipient, or a dream's night."""


class Feed:
    def __init__(self, db: Db, after_event: int) -> None:
        self._db = db
        self._cursors = (*self._ends()[:3], after_event)

    def take(self) -> list[FeedItem]:
        db, (entry, note, dream, event) = self._db, self._cursors
        items = [
            *(
                FeedItem(e.time, "journal", e.agent, e.text, e.id)
                for e in journal.everyones(db, entry)
            ),
            *(
                FeedItem(m.time, "note", m.origin, m.text, m.recipient)
                for m in messages.after(db, note)
            ),
            *(
                FeedItem(d.time, "dream", d.agent, d.text, d.night)
                for d in records.after(db, dream)
            ),
            *(
                FeedItem(e.time, e.kind, e.agent, e.text)
                for e in events.after(db, event)
                if e.kind != "say"
            ),
        ]
        self._cursors = self._ends()
        return sorted(items, key=lambda item: item.time)

    def _ends(self) -> tuple[int, int, int, int]:
        db = self._db
        return (
            journal.last_position(db),
            messages.last_id(db),
            records.last_id(db),
            events.last_id(db),
        )
