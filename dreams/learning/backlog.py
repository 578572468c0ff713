"""Which wakes wait for the critic, and when they are worth a call.

An event is a wake with an act or a note. The others hold only an entry, which the night and the
memory keeper read anyway, so they call for the critic only when `wait` is up.
"""

from typing import NamedTuple

from actors.time import Instant
from dreams.learning import activity
from dreams.learning.activity import PastWake
from dreams.learning.settings import LEARNING
from habitat.agent.context import Agent
from habitat.agent.triggers import NOW, birth_of
from habitat.records import journal
from habitat.store.db import Db, Txn
from habitat.store.state import Slot

APPRAISED_THROUGH = Slot[int]("appraised through", int, 0)
_MOST_BATCHES = 3
"""What is older when it is sorted, as after the critic was off for a time, is let go."""
_WAKES_TO_AN_EVENT = 4
"""In a batch that is worth a call. The default batch then has an event for each episode."""


class Backlog(NamedTuple):
    sorted_through: int = 0
    events: tuple[int, ...] = ()
    """The numbers of their entries."""
    since: Instant = 0
    """When the critic was last called."""


_BACKLOG = Slot[Backlog]("critic's backlog", Backlog, Backlog())


def due(agent: Agent) -> Instant | None:
    """Return when there is a batch to sort, or something to appraise."""
    store, name, settings = agent.store, agent.name, agent.settings[LEARNING]
    backlog, length = _BACKLOG.get(store, name), journal.length(store, name)
    if length - backlog.sorted_through >= settings.batch or _is_full(backlog, settings.batch):
        return NOW
    if length <= APPRAISED_THROUGH.get(store, name):
        return None
    return (backlog.since or birth_of(agent)) + settings.wait


def sort(txn: Txn, agent: Agent) -> bool:
    """Note the events of the next batch. Return whether the critic is to be called now."""
    name, settings = agent.name, agent.settings[LEARNING]
    through, events, since = _BACKLOG.get(txn, name)
    length = journal.length(txn, name)
    appraised = APPRAISED_THROUGH.get(txn, name)  # A pod brings this, and no backlog.
    through = max(through, appraised, length - _MOST_BATCHES * settings.batch)
    wakes = activity.after(txn, name, through, settings.batch)
    new = [wake.entry.number for wake in wakes if wake.acts or wake.notes]
    events = tuple(number for number in (*events, *new) if number > appraised)
    backlog = Backlog(wakes[-1].entry.number if wakes else through, events, since)
    _BACKLOG.set(txn, name, backlog)
    has_waited = txn.time >= (since or birth_of(agent)) + settings.wait
    return _is_full(backlog, settings.batch) or (has_waited and backlog.sorted_through >= length)


def waiting(db: Db, agent: str, batch: int) -> list[PastWake]:
    """Return each event, and the wake after it, where its outcome may lie. Oldest first.

    If those are less than half a batch, the latest wakes are added. A wake that is no event is
    left out if its entry only says what the one before it did.
    """
    through, events, _ = _BACKLOG.get(db, agent)
    numbers = {*events, *(number + 1 for number in events if number < through)}
    for number in range(through, APPRAISED_THROUGH.get(db, agent), -1):
        if len(numbers) >= batch // 2:
            break
        numbers.add(number)
    wakes = activity.at(db, agent, sorted(numbers))
    return [wake for wake in wakes if wake.entry.number in events or _says_more(db, wake)]


def clear(txn: Txn, agent: str, through: int | None = None) -> None:
    """Take the wakes up to this entry as appraised. By default, all that have been sorted."""
    sorted_through, events, _ = _BACKLOG.get(txn, agent)
    through = through or sorted_through
    APPRAISED_THROUGH.set(txn, agent, through)
    left = tuple(number for number in events if number > through)
    _BACKLOG.set(txn, agent, Backlog(sorted_through, left, txn.time))


def _is_full(backlog: Backlog, batch: int) -> bool:
    return len(backlog.events) * _WAKES_TO_AN_EVENT >= batch


def _says_more(db: Db, wake: PastWake) -> bool:
    before = journal.find(db, wake.entry.agent, wake.entry.number - 1)
    return not all(
        map(str.isdecimal, wake.terms - activity.terms_of(before.text if before else ""))
    )
