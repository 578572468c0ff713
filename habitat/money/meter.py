"""The one way to call a model: take a turn, reserve the worst case, send, settle, adapt, retry."""

from collections.abc import Callable
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from actors.clock import Clock
from actors.real_clock import RealClock
from actors.time import MILLISECOND, SECOND
from habitat.model import adapting
from habitat.model.adapting import Adaptation
from habitat.model.price import Price
from habitat.model.protocol import (
    Concession,
    Engine,
    Fault,
    Instantaneous,
    ModelError,
    Reply,
    Request,
    Stop,
)
from habitat.model.provider import KindKeepsFailing, Provider, scopes
from habitat.model.rejections import Off, Rejections, RequestKind, kind_of, wakes_of
from habitat.model.replies import InvalidReply, scrub_reply, scrub_request
from habitat.money import calls
from habitat.money.budget import (
    Attempt,
    Budget,
    CallAccount,
    CallFailed,
    CapReached,
    GaveUp,
    MeterBudget,
    SwitchedOff,
    TooPoor,
    Unavailable,
)
from habitat.money.external_facts import ExternalFacts
from habitat.secrets import Scrubber
from habitat.store.state import draw
from habitat.text import clip

__all__ = ["CallAccount", "CallFailed", "CheckedReply", "Meter", "TooPoor", "Unavailable"]

T = TypeVar("T")

ATTEMPTS = 8
UNKNOWN_ATTEMPTS = 3
"""The limit on attempts of unknown outcome. It is lower, as each may have been billed."""

_CALLED_OFF = "The call was called off before it was sent."
_ASK_THE_SPONSOR_AGAIN = 50 * MILLISECOND
_TEXT, _OFF, _CONCESSION = str | None, Off | None, Concession | None


class CheckedReply(NamedTuple, Generic[T]):
    value: T
    reply: Reply
    call: int


class _Reserved(NamedTuple):
    call: int
    sent: Request
    worst: int


class Meter:
    def __init__(
        self,
        budget: MeterBudget,
        clock: Clock,
        wall: RealClock,
        scrubber: Scrubber,
        seed: int,
        external_facts: ExternalFacts,
        door: Callable[[Engine, RealClock], Provider] = Provider,
    ) -> None:
        self._budget, self._clock, self._wall = budget, clock, wall
        self._scrubber = scrubber
        self._seed = seed
        self._external_facts = external_facts
        self._door = door
        self._providers: dict[str, Provider] = {}
        self._rejections = Rejections()
        self._well: set[RequestKind] = set()
        """The kinds of request answered since the operator was last told of trouble."""
        self.sponsor: Budget | None = None
        """For a copy of a home: the budget whose real money is spent. It approves each call."""
        self.when_refused: Callable[[Unavailable], None] = lambda _: None
        """Called when the sponsor refuses a call."""
        self.cap_reached: CapReached | None = None
        """The latest refusal by a cap."""

    @property
    def is_calling(self) -> bool:
        return any(provider.is_calling for provider in self._providers.values())

    def adaptation(self, engine: Engine) -> Adaptation:
        return self._budget.adaptation(engine.name).of(engine.identity)

    def worst_case(self, engine: Engine, request: Request) -> int:
        """Return what one attempt at the request would reserve now."""
        return self._worst(engine, adapting.fitted(request, engine, self.adaptation(engine)))

    def outage(self, engine: Engine, waker: str | None = None) -> Unavailable | None:
        """Return the obstacle to all calls to this engine, or to the wakes of `waker`."""
        why = retry_at = None
        if outage := self._provider(engine).outage(engine):
            why = clip(self._scrubber.text(f"The provider of {engine.name} {outage.why}"), 200)
            # Another caller's probe may succeed before the next is due, so look again soon.
            retry_at = min(outage.probe_at, self._wall.now() + 2 * engine.patience)
        if why := self._external_facts.observe(f"outage/{engine.name}", _TEXT, why):
            return Unavailable(why, retry_at, outage=True)
        return None if waker is None else self._switched_off(wakes_of(engine.name, waker))

    async def call(
        self, account: CallAccount, request: Request, check: Callable[[Reply], T]
    ) -> CheckedReply[T]:
        """Ask until there is a whole reply, with each attempt reserved and booked on its own.

        `check` reads the reply, or raises InvalidReply. Nothing is awaited after the last attempt
        is booked, so the caller's next transaction reaches the disk with it or not at all.
        Raises TooPoor, Unavailable or CallFailed.
        """
        request, engine = scrub_request(request, self._scrubber), account.engine
        kind = kind_of(engine.name, account.agent, request)
        faults: list[Fault] = []
        cut: CallFailed | None = None
        was_told_to_be_short = False
        while True:
            try:
                reserved = await self._reserve(account, request, kind)
            except (TooPoor, CallFailed) as obstacle:  # Nobody starves for want of a second try.
                raise cut or obstacle from None
            try:
                return self._accept(
                    account, reserved, kind, await self._reply(account, reserved), check
                )
            except ModelError as error:
                if not self._concede(engine, reserved.sent, error):
                    faults.append(error.fault)
                    self._give_up_if_hopeless(engine, kind, error, faults)
            except CallFailed as failure:
                if failure.outcome is not Stop.CUT or failure.reply is None:
                    raise
                was_eaten = adapting.was_eaten_by_thinking(reserved.sent, failure.reply)
                cut = _with_cure(failure, engine, reserved.sent, was_eaten)
                if not (was_eaten and self._make_room(engine, reserved.sent)):
                    if was_told_to_be_short:
                        raise cut from None
                    request, was_told_to_be_short = adapting.asked_to_be_short(request), True
            finally:
                self._budget.close(reserved.call)

    async def _reserve(
        self, account: CallAccount, request: Request, kind: RequestKind
    ) -> _Reserved:
        """Wait for a turn at the provider, then reserve. Keep the turn until the call is sent."""
        engine, provider = account.engine, self._provider(account.engine)
        while True:
            if obstacle := self.outage(engine) or self._switched_off(kind):
                raise obstacle
            if account.must_stop():
                raise Unavailable(_CALLED_OFF, self._wall.now())
            if not await provider.take_turn(engine, account.must_stop, account.wait):
                continue
            reserved = None
            try:
                if reserved := await self._reserve_now(account, request):
                    return reserved
            except CapReached as cap:
                self.cap_reached = cap
                raise
            finally:
                if reserved is None:
                    provider.end_turn(engine, account.wait)
            await self._clock.sleep(SECOND)  # The money is only held: most of it will come back.

    async def _reserve_now(self, account: CallAccount, request: Request) -> _Reserved | None:
        engine, stream = account.engine, f"{account.agent}/{request.purpose}"
        seed = draw(self._seed, stream, self._budget.replies(stream))
        sent = adapting.fitted(request, engine, self.adaptation(engine))
        sent = sent.seeded(seed, stream, account.wait)
        worst = self._worst(engine, sent)
        account.check_cap(worst)
        call = await self._budget.reserve(account, sent, worst)
        if call is not None and account.must_stop():  # While the reservation went to disk.
            self._budget.settle(call, Attempt(calls.UNSENT, _CALLED_OFF, calls.FREE))
            raise Unavailable(_CALLED_OFF, self._wall.now())
        return None if call is None else _Reserved(call, sent, worst)

    async def _reply(self, account: CallAccount, reserved: _Reserved) -> Reply:
        """Send the call and return its reply. If it fails, settle its reservation."""
        engine, send = account.engine, partial(self._send, account, reserved)
        try:
            return await self._clock.overlap(
                engine.latency, send, at_once=isinstance(engine.model, Instantaneous)
            )
        except Exception as error:
            self._settle(account, reserved, self._failed(reserved, error))
            if outage := self._provider(engine).outage(engine):
                self._tell_of_trouble(outage.scope, outage.fault, str(self.outage(engine)))
            raise

    async def _send(self, account: CallAccount, reserved: _Reserved) -> Reply:
        """Send the request. On a virtual clock this runs in the background, so it writes no row."""
        engine, provider = account.engine, self._provider(account.engine)
        sponsor = None if isinstance(engine.model, Instantaneous) else self.sponsor
        try:
            pledge = await self._pledge(sponsor, account, reserved) if sponsor else 0
            try:
                reply = scrub_reply(await provider.send(engine, reserved.sent), self._scrubber)
            except Exception as error:
                if sponsor:
                    sponsor.settle(pledge, self._failed(reserved, error))
                raise
            if sponsor:
                sponsor.settle(pledge, self._answered(engine, reserved, reply))
            return reply
        finally:
            provider.end_turn(engine, account.wait)

    async def _pledge(self, sponsor: Budget, account: CallAccount, reserved: _Reserved) -> int:
        try:
            while (pledge := await sponsor.reserve(account, reserved.sent, reserved.worst)) is None:
                await self._wall.sleep(_ASK_THE_SPONSOR_AGAIN)
        except Unavailable as refusal:
            self.when_refused(refusal)
            raise
        return pledge

    def _accept(
        self,
        account: CallAccount,
        reserved: _Reserved,
        kind: RequestKind,
        reply: Reply,
        check: Callable[[Reply], T],
    ) -> CheckedReply[T]:
        engine, attempt = account.engine, self._answered(account.engine, reserved, reply)
        account.has_had_a_reply = True
        try:
            if reply.stop is not Stop.DONE:
                raise CallFailed(reply.stop, reply.detail, reply, reserved.call)
            return CheckedReply(check(reply), reply, reserved.call)
        except InvalidReply as problem:
            attempt = attempt._replace(outcome=Stop.INVALID.value, detail=str(problem))
            raise CallFailed(Stop.INVALID, str(problem), reply, reserved.call) from None
        finally:  # Also when `check` itself is at fault: the reply was billed all the same.
            self._settle(account, reserved, attempt)
            self._rejections.taken(kind)
            if kind not in self._well:
                self._tell_of_recovery(engine, kind)
            if reply.caveat is not None:
                scope = f"{reply.caveat.name}/{engine.name}/{engine.identity}"
                self._budget.tell(scope, reply.caveat.name, f"{engine.name} {reply.caveat}")

    def _tell_of_trouble(self, scope: str, fault: Fault, told: str) -> None:
        self._well.clear()
        self._budget.tell(scope, fault.value, told)

    def _tell_of_recovery(self, engine: Engine, kind: RequestKind) -> None:
        self._budget.tell("/".join(kind), "", f"{kind.model} takes {kind.name} again.")
        for scope in scopes(engine):
            self._budget.tell(scope, "", f"{engine.name} answers again.")
        self._well.add(kind)

    def _settle(self, account: CallAccount, reserved: _Reserved, attempt: Attempt) -> None:
        account.add(attempt.bill)
        self._budget.settle(reserved.call, attempt)

    def _answered(self, engine: Engine, reserved: _Reserved, reply: Reply) -> Attempt:
        bill = calls.bill_for(reserved.worst, reply.usage, self._price(engine))
        if reply.stop is Stop.DONE:
            return Attempt(calls.OK, "", bill, reply)
        return Attempt(reply.stop.value, reply.detail, bill, reply)

    def _failed(self, reserved: _Reserved, error: Exception) -> Attempt:
        if isinstance(error, Unavailable):  # The sponsor refused.
            return Attempt(calls.UNSENT, str(error), calls.FREE)
        known = error if isinstance(error, ModelError) else None
        fault = known.fault if known else Fault.UNKNOWN
        bill = calls.bill_unknown(reserved.worst) if fault is Fault.UNKNOWN else calls.FREE
        return Attempt(fault.value, self._describe(error), bill, error=known)

    def _give_up_if_hopeless(
        self, engine: Engine, kind: RequestKind, error: ModelError, faults: list[Fault]
    ) -> None:
        said = self._describe(error)
        if error.fault is Fault.REJECTED:
            self._rejections.rejected(kind, said, self._clock.now())
        elif isinstance(error, KindKeepsFailing):
            self._rejections.keeps_failing(kind, said, self._clock.now())
        if error.fault in (Fault.REJECTED, Fault.RETRY_LATER) and (off := self._switched_off(kind)):
            self._tell_of_trouble("/".join(kind), error.fault, str(off))
            off.was_sent = error.fault is Fault.REJECTED  # No input is given up for a 5xx.
            raise off from None
        if not self.outage(engine):
            if error.fault in (Fault.TOO_LONG, Fault.REJECTED) or len(faults) == ATTEMPTS:
                raise CallFailed(error.fault, said) from None
            if faults.count(Fault.UNKNOWN) == UNKNOWN_ATTEMPTS:
                raise CallFailed(GaveUp.UNANSWERED, said) from None

    def _concede(self, engine: Engine, sent: Request, error: ModelError) -> bool:
        """Learn a concession from a rejection, and return whether to send the request again."""
        if error.fault is not Fault.REJECTED:
            return False
        step = self._external_facts.observe(
            f"concession/{engine.name}", _CONCESSION, error.concession
        )
        if step is None or step in sent.concessions:
            return False
        learned = Adaptation(engine.identity, (step,))
        self._adapt(engine, learned, f"refused a request. It said: {self._describe(error)}")
        return True

    def _make_room(self, engine: Engine, sent: Request) -> bool:
        """Allow the model more thinking tokens, or else ask for less effort and return False."""
        known, why = self.adaptation(engine), "thought until its reply was cut off."
        if grown := adapting.with_more_room(sent, engine, known):
            self._adapt(engine, grown, why)
        elif not engine.small:
            cure = "It can have no more room unless you raise max_output_tokens."
            self._adapt(engine, adapting.with_less_effort(known), f"{why} {cure}")
        return grown is not None

    def _adapt(self, engine: Engine, learned: Adaptation, why: str) -> None:
        if changes := learned.since(self.adaptation(engine)):
            told = f"{engine.name} {why.rstrip('.')}. From now on, {' and '.join(changes)}."
            self._budget.adapt(engine.name, learned, told)

    def _switched_off(self, kind: RequestKind) -> SwitchedOff | None:
        off = self._rejections.off(kind, self._clock.now())
        off = self._external_facts.observe(f"off/{kind.model}/{kind.name}", _OFF, off)
        return None if off is None else SwitchedOff(*off)

    def _worst(self, engine: Engine, sent: Request) -> int:
        return self._price(engine).worst_micro_usd(
            adapting.worst_input_tokens(sent, engine),
            sent.billable_tokens,
            adapting.worst_cached_long(sent, engine),
        )

    def _price(self, engine: Engine) -> Price:
        """A nominal price has no date."""
        return engine.price_at(self._wall.now() if engine.paid else 0)

    def _provider(self, engine: Engine) -> Provider:
        if engine.provider not in self._providers:
            self._providers[engine.provider] = self._door(engine, self._wall)
        return self._providers[engine.provider]

    def _describe(self, error: Exception) -> str:
        return clip(self._scrubber.text(str(error)), 150)


def _with_cure(cut: CallFailed, engine: Engine, sent: Request, was_eaten: bool) -> CallFailed:
    what = "Its thinking used up" if was_eaten else "The reply ran past"
    detail = (
        f"{what} the {sent.billable_tokens:,} tokens allowed. Raise max_output_tokens for the "
        f"model {engine.name}{', or lower its thinking' * was_eaten}."
    )
    return CallFailed(Stop.CUT, detail, cut.reply, cut.call)
