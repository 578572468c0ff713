"""A running home's budget: each agent pays from its balance, under the caps, on the record."""

from collections.abc import Callable
from functools import cached_property

import anyio

from actors.real_clock import RealClock
from habitat.model import adapting, transcripts
from habitat.model.adapting import Adaptation
from habitat.model.protocol import Request
from habitat.money import calls, ledger
from habitat.money.budget import Attempt, CallAccount, CapReached, TooPoor
from habitat.money.caps import LOWERED, NO_CAP, Caps, CapUsage, Lowered
from habitat.money.external_facts import ExternalFacts
from habitat.money.ledger import dollars
from habitat.records import events
from habitat.store.db import Txn
from habitat.store.state import EVERYONE, Slot
from habitat.store.writer import Store
from habitat.text import clip

_SUM, _LOWERED = int | None, dict[str, int] | None
_CALLS_MADE = Slot[int]("calls made", int, 0)
_OUTAGE_TOLD = Slot[str]("outage told", str, "")


class HomeBudget:
    def __init__(
        self,
        store: Store,
        wall: RealClock,
        caps: Caps,
        external_facts: ExternalFacts,
        look: Callable[[], Lowered],
    ) -> None:
        self._look = look
        self._store = store
        self._wall = wall
        self._caps = caps
        self._external_facts = external_facts
        self._open: dict[int, tuple[calls.Hold, str]] = {}
        """Each open call's reservation and cache key."""

    @cached_property
    def _excess(self) -> dict[str, int]:
        """The most that each engine has billed above a reservation, which the caps allow for."""
        return calls.excesses(self._store)

    def tighten(self, account: CallAccount) -> None:
        """Apply the caps that have been lowered in the file since the run began."""
        if not account.engine.paid:
            return
        if lowered := self._external_facts.observe("lowered caps", _LOWERED, self._look() or None):
            if lowered != LOWERED.get(self._store):
                self._store.transact(_note_lowered, lowered)
            self._caps = self._caps.under(lowered)
            account.keep_under(lowered)

    async def reserve(self, account: CallAccount, request: Request, worst: int) -> int | None:
        store, engine = self._store, account.engine
        day = None
        if engine.paid:
            self.tighten(account)
            account.check_cap(worst)
            day = self._external_facts.observe(
                "day", str, self._caps.begin_day(store, self._wall.now())
            )
        store.open_batch()  # Or a copy in another process could take the same room.
        if not self._has_room(account, worst, day):
            for stranded in calls.open_holds(store):  # Its caller crashed while settling it.
                if stranded.call not in self._open:
                    store.transact(calls.abandon, stranded, "its caller crashed")
            return None

        def reserve(txn: Txn) -> calls.Hold:
            hold = calls.reserve(
                txn, account.agent, request.purpose, account.wake, engine.name, day, worst
            )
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

    def _has_room(self, account: CallAccount, worst: int, day: str | None) -> bool:
        """Return False if open reservations block the call. Raise if settling them cannot help."""
        if worst > ledger.balance(self._store, account.agent):
            raise TooPoor(worst)
        is_free = worst <= ledger.available(self._store, account.agent)
        if day is None:
            return is_free
        excess = self._excess.get(account.engine.name, 0)
        usages = [
            *map(
                self._as_seen, self._caps.usages(self._store, day, account.agent, account.daily_cap)
            )
        ]
        for usage in usages:
            if usage.is_reached(worst, excess):
                raise self._cap_reached(usage, worst + excess)
        if worst and not usages:
            self._store.transact(events.alert_once, "no cap", NO_CAP)
            raise CapReached(NO_CAP, None)
        return is_free and all(usage.fits(worst, excess) for usage in usages)

    def _as_seen(self, usage: CapUsage) -> CapUsage:
        """Return a cap's usage, with other processes' spend recorded for a replay."""
        own = calls.real_spend(self._store, usage.day, usage.agent)
        beside = self._external_facts.observe(
            f"spent beside/{usage.name}", _SUM, usage.spent - own or None
        )
        return usage._replace(spent=own + (beside or 0))

    def _cap_reached(self, usage: CapUsage, worst: int) -> CapReached:
        lifts = usage.day is not None and worst <= usage.cap
        cure = "Wait for tomorrow, or raise" if lifts else "Raise"
        why = f"{usage.reached(worst)} {cure} it and restart."
        self._store.transact(
            events.alert_once, f"cap/{usage.name}/{usage.cap}/{lifts and usage.day}", why
        )
        return CapReached(
            why, self._caps.next_day(self._store, self._wall.now()) if lifts else None
        )


def _note_lowered(txn: Txn, lowered: Lowered) -> None:
    known = LOWERED.get(txn)
    news = [f"{name} to {dollars(cap)}" for name, cap in lowered.items() if cap != known.get(name)]
    LOWERED.set(txn, EVERYONE, lowered)
    events.record(txn, "config", f"society.toml has lowered {clip(', '.join(news), 200)}.")


def _tell(txn: Txn, scope: str, cause: str, told: str) -> None:
    _OUTAGE_TOLD.set(txn, scope, cause)
    events.record(txn, events.ALERT if cause else events.RECOVERY, told)
