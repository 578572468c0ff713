"""Which wakes wait for the critic, and when they are worth a call.

An event is a wake with an act or a note. The others hold only an entry, which the night and the
memory keeper read anyway, so they call for the critic only when `wait` is up.
"""

from collections.abc import Sequence

from actors.time import Instant
from dreams.learning import activity
from dreams.learning.activity import REVIEWED, PastWake
from dreams.learning.settings import LEARNING
from habitat.agent.context import Agent
from habitat.agent.triggers import NOW, birth_of
from habitat.agent.windows import wake_time
from habitat.records import journal
from habitat.store.db import Db, Txn
from habitat.store.state import Slot

MOST_BATCHES = 3
"""Of events. What is older, as after an outage, is let go."""
_WAKES_TO_AN_EVENT = 4
"""In a batch that is worth a call. The default batch then has an event for each episode."""

APPRAISED_THROUGH = Slot[int]("appraised through", int, 0)
_APPRAISED_AT = Slot[Instant]("appraised at", int, 0)
_EVENTS = Slot[tuple[int, ...]]("events to appraise", tuple[int, ...], ())
"""The numbers of their entries."""


def note_events(txn: Txn, agent: Agent, new: Sequence[PastWake]) -> None:
    if numbers := [wake.entry.number for wake in new if wake.acts or wake.notes]:
        most = MOST_BATCHES * agent.settings[LEARNING].batch
        _EVENTS.set(txn, agent.name, (*_EVENTS.get(txn, agent.name), *numbers)[-most:])


def due(agent: Agent) -> Instant | None:
    """Return when a batch with enough events waits, or anything has waited long enough."""
    store, name, settings = agent.store, agent.name, agent.settings[LEARNING]
    count = REVIEWED.get(store, name).through - APPRAISED_THROUGH.get(store, name)
    if min(count, len(_events(store, name)) * _WAKES_TO_AN_EVENT) >= settings.batch:
        return NOW
    waited = (_APPRAISED_AT.get(store, name) or birth_of(agent)) + settings.wait
    return wake_time(agent.society, waited) if count > 0 else None


def waiting(db: Db, agent: str, through: int, batch: int) -> list[PastWake]:
    """Return each event, and the wake after it, where its outcome may lie. Oldest first.

    If those are less than half a batch, the latest wakes are added. A wake that is no event is
    left out if its entry only says what the one before it did.
    """
    events = _events(db, agent)
    numbers = {*events, *(number + 1 for number in events if number < through)}
    for number in range(through, APPRAISED_THROUGH.get(db, agent), -1):
        if len(numbers) >= batch // 2:
            break
        numbers.add(number)
    wakes = activity.at(db, agent, sorted(numbers))
    return [wake for wake in wakes if wake.entry.number in events or _says_more(db, wake)]


def clear(txn: Txn, agent: str, through: int) -> None:
    """Take the wakes up to this entry as appraised."""
    APPRAISED_THROUGH.set(txn, agent, through)
    _APPRAISED_AT.set(txn, agent, txn.time)
    _EVENTS.set(txn, agent, tuple(_events(txn, agent)))


def _events(db: Db, agent: str) -> list[int]:
    """A pod brings the cursor alone, so its first review notes events that are behind that."""
    appraised = APPRAISED_THROUGH.get(db, agent)
    return [number for number in _EVENTS.get(db, agent) if number > appraised]


def _says_more(db: Db, wake: PastWake) -> bool:
    before = journal.find(db, wake.entry.agent, wake.entry.number - 1)
    said = activity.terms_of(before.text if before else "")
    return not all(map(str.isdecimal, wake.terms - said))
