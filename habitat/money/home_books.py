"""A running home's budget: each agent pays from its balance, under the caps, on the record."""

from collections.abc import Callable
from functools import cached_property

import anyio

from actors.real_clock import RealClock
from habitat.model import adapting, transcripts
from habitat.model.adapting import Adaptation
from habitat.model.protocol import Request
from habitat.money import calls, ledger
from habitat.money.budget import Attempt, CapReached, Tab, TooPoor
from habitat.money.caps import LOWERED, NO_CAP, Caps, Lowered, Room
from habitat.money.ledger import dollars
from habitat.money.witness import Witness
from habitat.records import events
from habitat.store.db import Store, Txn
from habitat.store.state import EVERYONE, Slot
from habitat.text import clip

_SUM, _LOWERED = int | None, dict[str, int] | None
_CALLS_MADE = Slot[int]("calls made", int, 0)
_OUTAGE_TOLD = Slot[str]("outage told", str, "")


class HomeBooks:
    def __init__(
        self,
        store: Store,
        wall: RealClock,
        caps: Caps,
        witness: Witness,
        look: Callable[[], Lowered],
    ) -> None:
        self._look = look
        self._store, self._wall, self._caps, self._witness = store, wall, caps, witness
        self._open: dict[int, tuple[calls.Hold, str]] = {}
        """Each open call's reservation and cache key."""

    @cached_property
    def _excess(self) -> dict[str, int]:
        """The most that each engine has billed above a reservation, which the caps allow for."""
        return calls.excesses(self._store)

    def tighten(self, tab: Tab) -> None:
        """Apply the caps that have been lowered in the file since the run began."""
        if not tab.engine.paid:
            return
        if lowered := self._witness.seen("lowered caps", _LOWERED, self._look() or None):
            if lowered != LOWERED.get(self._store):
                self._store.transact(_note_lowered, lowered)
            self._caps = self._caps.under(lowered)
            tab.keep_under(lowered)

    async def reserve(self, tab: Tab, request: Request, worst: int) -> int | None:
        store, engine = self._store, tab.engine
        day = None
        if engine.paid:
            self.tighten(tab)
            tab.check_cap(worst)
            day = self._witness.seen("day", str, self._caps.day(self._wall.now()))
        store.open_batch()  # Or a copy in another process could take the same room.
        if not self._has_room(tab, worst, day):
            for stranded in calls.open_holds(store):  # Its caller crashed while settling it.
                if stranded.call not in self._open:
                    store.transact(calls.abandon, stranded, "its caller crashed")
            return None

        def reserve(txn: Txn) -> calls.Hold:
            hold = calls.reserve(txn, tab.agent, request.purpose, tab.wake, engine.name, day, worst)
            transcripts.record_request(txn, hold.call, request)
            return hold

        hold = store.transact(reserve)
        self._open[hold.call] = hold, request.cache_key
        try:
            if engine.paid:
                await store.durable()
        except anyio.get_cancelled_exc_class():
            self.settle(hold.call, Attempt(calls.UNSENT, "", calls.FREE))
            raise
        return hold.call

    def settle(self, call: int, attempt: Attempt) -> None:
        hold, stream = self._open.pop(call)
        if (excess := attempt.bill.micro_usd - hold.reserved) > self._excess.get(hold.model, 0):
            self._excess[hold.model] = excess

        def settle(txn: Txn) -> None:
            calls.settle(txn, hold, attempt.bill, attempt.outcome, attempt.detail)
            if attempt.reply is not None:
                transcripts.record_reply(txn, call, attempt.reply)
                _CALLS_MADE.set(txn, stream, _CALLS_MADE.get(txn, stream) + 1)

        self._store.transact(settle)

    def close(self, call: int) -> None:
        self._open.pop(call, None)

    def replies(self, stream: str) -> int:
        return _CALLS_MADE.get(self._store, stream)

    def adaptation(self, model: str) -> Adaptation:
        return adapting.stored(self._store, model)

    def adapt(self, model: str, learned: Adaptation, told: str) -> None:
        def adapt(txn: Txn) -> None:
            adapting.store(txn, model, learned)
            events.record(txn, events.ALERT, told)

        self._store.transact(adapt)

    def tell(self, scope: str, cause: str, told: str) -> None:
        if _OUTAGE_TOLD.get(self._store, scope) != cause:
            self._store.transact(_tell, scope, cause, told)

    def _has_room(self, tab: Tab, worst: int, day: str | None) -> bool:
        """Return False if open reservations block the call. Raise if settling them cannot help."""
        if worst > ledger.balance(self._store, tab.agent):
            raise TooPoor(worst)
        is_free = worst <= ledger.available(self._store, tab.agent)
        if day is None:
            return is_free
        excess = self._excess.get(tab.engine.name, 0)
        rooms = [*map(self._as_seen, self._caps.rooms(self._store, day, tab.agent, tab.daily_cap))]
        for room in rooms:
            if room.is_reached(worst, excess):
                raise self._cap_reached(room, worst + excess)
        if worst and not rooms:
            self._store.transact(events.alert_once, "no cap", NO_CAP)
            raise CapReached(NO_CAP, None)
        return is_free and all(room.fits(worst, excess) for room in rooms)

    def _as_seen(self, room: Room) -> Room:
        """Return a cap's usage, with other processes' spend recorded for a replay."""
        own = calls.real_spend(self._store, room.day, room.agent)
        beside = self._witness.seen(f"spent beside/{room.name}", _SUM, room.spent - own or None)
        return room._replace(spent=own + (beside or 0))

    def _cap_reached(self, room: Room, worst: int) -> CapReached:
        lifts = room.day is not None and worst <= room.cap
        cure = "Wait for tomorrow, or raise" if lifts else "Raise"
        why = f"{room.reached(worst)} {cure} it and restart."
        self._store.transact(
            events.alert_once, f"cap/{room.name}/{room.cap}/{lifts and room.day}", why
        )
        return CapReached(why, self._caps.next_day(self._wall.now()) if lifts else None)


def _note_lowered(txn: Txn, lowered: Lowered) -> None:
    known = LOWERED.get(txn)
    news = [f"{name} to {dollars(cap)}" for name, cap in lowered.items() if cap != known.get(name)]
    LOWERED.set(txn, EVERYONE, lowered)
    events.record(txn, "config", f"society.toml has lowered {clip(', '.join(news), 200)}.")


def _tell(txn: Txn, scope: str, cause: str, told: str) -> None:
    _OUTAGE_TOLD.set(txn, scope, cause)
    events.record(txn, events.ALERT if cause else events.RECOVERY, told)
