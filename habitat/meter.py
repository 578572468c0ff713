"""The one way to call a model: reserve the worst case, call, settle at the reported usage."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, partial
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from actors.real_clock import RealClock
from actors.time import SECOND, Instant
from habitat import calls, events, ledger, transcripts
from habitat.caps import Caps, Room
from habitat.ledger import dollars
from habitat.model import Engine, Fault, Instantaneous, ModelError, Reply, Request, Stop
from habitat.provider import NotSent, Provider, scopes
from habitat.replies import InvalidReply, scrub_reply, scrub_request
from habitat.secrets import Scrubber
from habitat.state import Slot, draw
from habitat.store import Store, Txn
from habitat.text import clip

T = TypeVar("T")

ATTEMPTS = 8
UNKNOWN_ATTEMPTS = 3
"""These may each have been billed, so there are fewer."""

_CALLS_MADE = Slot[int]("calls made", int, 0)
_OUTAGE_TOLD = Slot[str]("outage told", str, "")


class GaveUp(StrEnum):
    """Why the meter itself ended a request."""

    UNANSWERED = "unanswered"
    OVER_WAKE_CAP = "over_wake_cap"


UNANSWERED = GaveUp.UNANSWERED
Outcome: TypeAlias = Stop | Fault | GaveUp
"""How a request failed. Each value is stored."""


class TooPoor(Exception):
    def __init__(self, needed: int) -> None:
        super().__init__(f"could not pay the {dollars(needed)} that the call might cost")
        self.needed = needed


class Unavailable(Exception):
    """A cap or an outage stands in the way. The agent pauses; it has done nothing wrong."""

    def __init__(self, why: str, retry_at: Instant | None, *, outage: bool = False) -> None:
        super().__init__(why)
        self.retry_at = retry_at
        """On the wall clock. None if only the operator can help."""
        self.outage = outage


class CapReached(Unavailable):
    """A cap on real spend has no room for the call."""


class CallFailed(Exception):
    """This request came to nothing, though others may not. `outcome` is as in the call's record."""

    def __init__(self, outcome: Outcome, detail: str, reply: Reply | None = None, call: int = 0):
        super().__init__(f"{outcome}: {detail}" if detail else outcome)
        self.outcome = outcome
        self.detail = detail
        self.reply = reply
        self.call = call


@dataclass(slots=True)
class Tab:
    """One agent's run of calls on one engine: a wake, or a turn of a support process."""

    agent: str
    engine: Engine
    daily_cap: int | None = None
    cap: int | None = None
    wake: int | None = None
    spent: int = 0
    """By the agent."""
    real_spent: int = 0
    """Toward `cap`, what the society bore included."""


class Answer(NamedTuple, Generic[T]):
    value: T
    reply: Reply
    call: int


class Meter:
    def __init__(
        self, store: Store, wall: RealClock, caps: Caps, scrubber: Scrubber, seed: int
    ) -> None:
        self._store = store
        self._wall = wall
        self._caps = caps
        self._scrubber = scrubber
        self._seed = seed
        self._providers: dict[str, Provider] = {}
        self._in_flight: set[int] = set()
        self.cap_reached: CapReached | None = None
        """The latest refusal by a cap."""

    @cached_property
    def _excess(self) -> dict[str, int]:
        """The most that each engine has billed above a reservation, which the caps allow for."""
        return calls.excesses(self._store)

    @property
    def is_calling(self) -> bool:
        return any(provider.is_calling for provider in self._providers.values())

    def worst_case(self, engine: Engine, request: Request) -> int:
        return engine.price_at(self._wall.now()).worst_micro_usd(
            request.size_bytes + engine.margin_tokens, request.max_output_tokens
        )

    def outage(self, engine: Engine) -> Unavailable | None:
        outage = self._provider(engine).outage(engine)
        if outage is None:
            return None
        why = self._scrubber.text(f"The provider of {engine.name} {outage.why}")
        # Another caller's probe may succeed before the next is due, so look again soon.
        retry_at = min(outage.probe_at, self._wall.now() + 2 * engine.patience)
        return Unavailable(clip(why, 200), retry_at, outage=True)

    async def call(self, tab: Tab, request: Request, check: Callable[[Reply], T]) -> Answer[T]:
        """Ask until there is a reply, with each attempt reserved and booked on its own.

        `check` reads the reply, or raises InvalidReply. Nothing is awaited after the last attempt
        is booked, so the caller's next transaction reaches the disk with it or not at all.
        Raises TooPoor, Unavailable or CallFailed.
        """
        stream = f"{tab.agent}/{request.purpose}"
        seed = draw(self._seed, stream, _CALLS_MADE.get(self._store, stream))
        request = scrub_request(request.seeded(seed, stream), self._scrubber)
        attempts = unknown = 0
        while True:
            if outage := self.outage(tab.engine):
                raise outage
            hold = await self._reserve(tab, request)
            try:
                reply = await self._attempt(tab, hold, request)
            except NotSent:
                continue
            except ModelError as error:
                attempts += 1
                unknown += error.fault is Fault.UNKNOWN
                if not self.outage(tab.engine):
                    if error.fault in (Fault.TOO_LONG, Fault.REJECTED) or attempts == ATTEMPTS:
                        raise CallFailed(error.fault, self._describe(error)) from None
                    if unknown == UNKNOWN_ATTEMPTS:
                        raise CallFailed(GaveUp.UNANSWERED, self._describe(error)) from None
            else:
                return self._accept(tab, hold, stream, scrub_reply(reply, self._scrubber), check)
            finally:
                self._in_flight.discard(hold.call)

    async def _reserve(self, tab: Tab, request: Request) -> calls.Hold:
        store, engine = self._store, tab.engine
        worst = self.worst_case(engine, request)
        while True:
            day = self._caps.day(self._wall.now()) if engine.paid else None
            store.open_batch()  # Or a copy in another process could take the same room.
            if self._has_room(tab, worst, day):
                break
            for stranded in calls.open_holds(store):  # Its caller crashed while settling it.
                if stranded.call not in self._in_flight:
                    store.transact(calls.abandon, stranded, "its caller crashed")
            await store.clock.sleep(SECOND)  # The money is only held: most of it will come back.

        def reserve(txn: Txn) -> calls.Hold:
            hold = calls.reserve(txn, tab.agent, request.purpose, tab.wake, engine.name, day, worst)
            transcripts.record_request(txn, hold.call, request)
            return hold

        hold = store.transact(reserve)
        self._in_flight.add(hold.call)
        if engine.paid:
            await store.durable()
        return hold

    def _has_room(self, tab: Tab, worst: int, day: str | None) -> bool:
        """False if open reservations are in the way. Raises if settling them would not help."""
        if worst > ledger.balance(self._store, tab.agent):
            raise TooPoor(worst)
        is_free = worst <= ledger.available(self._store, tab.agent)
        if day is None:
            return is_free
        excess = self._excess.get(tab.engine.name, 0)
        rooms = list(self._caps.rooms(self._store, day, tab.agent, tab.daily_cap))
        for room in rooms:
            if room.spent + worst + excess > room.cap:
                raise self._cap_reached(room, worst + excess)
        if not rooms:
            self._limit_losses()
        if tab.cap is not None and tab.real_spent + worst > tab.cap:
            why = f"a call that may cost {dollars(worst)} would pass it"
            raise CallFailed(GaveUp.OVER_WAKE_CAP, why)
        # An engine that bills what it likes gets one call at a time.
        return is_free and all(
            room.spent + room.held + worst <= room.cap and not (excess and room.held)
            for room in rooms
        )

    def _cap_reached(self, room: Room, worst: int) -> CapReached:
        lifts = room.day is not None and worst <= room.cap
        why = (
            f"{room.name} of {dollars(room.cap)} is reached: {dollars(room.spent)} is spent, and a "
            f"call may cost {dollars(worst)}. "
            f"{'Wait for tomorrow, or raise' if lifts else 'Raise'} it and restart."
        )
        self._store.transact(
            events.alert_once, f"cap/{room.name}/{room.cap}/{lifts and room.day}", why
        )
        self.cap_reached = CapReached(why, self._caps.next_day(self._wall.now()) if lifts else None)
        return self.cap_reached

    def _limit_losses(self) -> None:
        """No balance bounds what the society bears, so with no cap at all this does."""
        lost, given = (-ledger.balance(self._store, a) for a in (ledger.SOCIETY, ledger.OPERATOR))
        if lost > given:
            why = (
                f"Lost and overbilled calls have cost {dollars(lost)}, more than all that the "
                "agents were given. Set daily_cap or total_cap under [budget], and restart."
            )
            self._store.transact(events.alert_once, "losses", why)
            raise Unavailable(why, None)

    async def _attempt(self, tab: Tab, hold: calls.Hold, request: Request) -> Reply:
        """Settles the hold unless there is a reply."""
        engine = tab.engine
        if at_once := isinstance(engine.model, Instantaneous):
            send = partial(engine.model.reply, request)
        else:
            send = partial(self._provider(engine).attempt, engine, request)
        try:
            return await self._store.clock.overlap(engine.latency, send, at_once=at_once)
        except NotSent:
            self._store.transact(calls.settle, hold, calls.FREE, calls.UNSENT)
            raise
        except Exception as error:
            fault = error.fault if isinstance(error, ModelError) else Fault.UNKNOWN
            bill = calls.bill_unknown(hold) if fault is Fault.UNKNOWN else calls.FREE
            self._store.transact(calls.settle, hold, bill, fault.value, self._describe(error))
            tab.real_spent += bill.micro_usd
            self._store.transact(self._tell_of_outage, engine)
            raise

    def _accept(
        self, tab: Tab, hold: calls.Hold, stream: str, reply: Reply, check: Callable[[Reply], T]
    ) -> Answer[T]:
        engine = tab.engine
        bill = calls.bill_for(hold, reply.usage, engine.price_at(self._wall.now()))
        if (excess := bill.micro_usd - hold.reserved) > self._excess.get(engine.name, 0):
            self._excess[engine.name] = excess
        tab.spent += bill.agent_micro_usd
        tab.real_spent += bill.micro_usd

        def settle(txn: Txn, outcome: str, detail: str) -> None:
            calls.settle(txn, hold, bill, outcome, detail)
            transcripts.record_reply(txn, hold.call, reply)
            _CALLS_MADE.set(txn, stream, _CALLS_MADE.get(txn, stream) + 1)
            for scope in scopes(engine):
                if _OUTAGE_TOLD.get(txn, scope):
                    _OUTAGE_TOLD.set(txn, scope, "")
                    events.record(txn, events.RECOVERY, f"{engine.name} answers again.")

        outcome, detail = calls.OK, ""
        try:
            if reply.stop is not Stop.DONE:
                outcome, detail = reply.stop.value, reply.detail
                raise CallFailed(reply.stop, detail, reply, hold.call)
            return Answer(check(reply), reply, hold.call)
        except InvalidReply as problem:
            outcome, detail = Stop.INVALID.value, str(problem)
            raise CallFailed(Stop.INVALID, detail, reply, hold.call) from None
        finally:  # Also when `check` itself is at fault: the reply was billed all the same.
            self._store.transact(settle, outcome, detail)

    def _tell_of_outage(self, txn: Txn, engine: Engine) -> None:
        """Once, and again only if its cause changes."""
        outage = self._provider(engine).outage(engine)
        if outage is not None and _OUTAGE_TOLD.get(txn, outage.scope) != outage.fault:
            _OUTAGE_TOLD.set(txn, outage.scope, outage.fault.value)
            events.record(txn, events.ALERT, str(self.outage(engine)))

    def _provider(self, engine: Engine) -> Provider:
        if engine.provider not in self._providers:
            self._providers[engine.provider] = Provider(engine, self._wall)
        return self._providers[engine.provider]

    def _describe(self, error: Exception) -> str:
        return clip(self._scrubber.text(str(error)), 150)
