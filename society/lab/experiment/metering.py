"""The sponsor of a worker's calls: the coordinator grants each first, and is told of it after."""

import hashlib
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from actors.real_clock import RealClock
from habitat.model.protocol import (
    Engine,
    Fault,
    Instantaneous,
    ModelError,
    Reply,
    Request,
    turn_texts,
)
from habitat.model.provider import Provider
from habitat.money.budget import Attempt, CallAccount, CapReached
from habitat.text import to_json
from society.lab.experiment.line import Line
from society.lab.experiment.messages import Busy, CallResult, Refusal, Reserve, Settle
from society.lab.experiment.throttle import Lane, is_busy

_MENDABLE = (Fault.BAD_KEY, Fault.NO_MONEY, Fault.NO_SUCH_MODEL, Fault.NOT_ALLOWED)
"""Never repeated to a later attempt, before which the operator has probably mended them."""


class CoordinatorBudget:
    """A Budget.

    A run on the virtual clock repeats itself, given the same replies. So an attempt after a kill
    is told what the earlier one was, for free, and goes on from where that ended.
    """

    def __init__(self, line: Line, run: str, answers: Mapping[str, Sequence[CallResult]]) -> None:
        self._line, self._run = line, run
        self._answers = {request: deque(told) for request, told in answers.items()}
        self._acts: Counter[str] = Counter()
        self._paid: set[int] = set()
        self._in_lanes: dict[int, Request] = {}
        self.refusal: CapReached | None = None

    def rig(self, engine: Engine) -> Engine:
        """`rules` is free, and answers again faster than its replies could be kept."""
        if isinstance(engine.model, Instantaneous):
            return engine
        return replace(engine, model=_Repeating(engine, self._answers))

    def provider(self, engine: Engine, wall: RealClock) -> Provider:
        return _SharedProvider(engine, wall, self._next_turn)

    async def reserve(self, account: CallAccount, request: Request, worst: int) -> int | None:
        if self._answers.get(key := _key(account.engine, request)):
            return 0
        lane = Lane.of(account.engine, account.wait)
        granted = await self._reserve(key, worst * account.engine.paid, lane)
        if isinstance(granted, Refusal):
            self.refusal = CapReached(granted.why, None)
            raise self.refusal
        if account.engine.paid:
            self._paid.add(granted)
        if lane is not None:
            self._in_lanes[granted] = request
        return granted

    def settle(self, call: int, attempt: Attempt) -> None:
        if call:
            cost = attempt.bill.micro_usd if call in self._paid else 0
            self._in_lanes.pop(call, None)
            self._line.tell(Settle(call, cost, _worth_repeating(attempt)))

    async def once(self, series: str, act: str, make: Callable[[], Awaitable[str]]) -> str | None:
        """Store an outside act before it is made and its result after, or repeat that result."""
        self._acts[series] += 1
        key = f"{series}/{self._acts[series]}"
        if told := self._answers.get(key):
            begun, *ended = (answer.reply.text for answer in told if answer.reply)
            return ended[0] if ended and begun == act else None
        self._store(await self._reserve(key, 0, None), act)
        # The answer shows that the act is on disk, as the coordinator takes messages in order.
        second = await self._reserve(key, 0, None)
        self._store(second, result := await make())
        return result

    def _store(self, call: int | Refusal, text: str) -> None:
        assert isinstance(call, int), "what costs nothing is never refused"
        self._line.tell(Settle(call, 0, CallResult(Reply(text))))

    async def _reserve(self, key: str, worst: int, lane: Lane | None) -> int | Refusal:
        granted: int | Refusal = await self._line.ask(
            lambda ticket: Reserve(self._run, ticket, key, worst, lane)
        )
        return granted

    async def _next_turn(self, request: Request, refusal: ModelError) -> bool:
        """Wait until a refused call may be sent again. False if it is not to be."""
        call = next((n for n, sent in self._in_lanes.items() if sent is request), None)
        return call is not None and bool(
            await self._line.ask(lambda ticket: Busy(self._run, ticket, call, refusal.retry_after))
        )


class _SharedProvider(Provider):
    """A passing 429 is the doing of all runs together, so it is kept out of this one's history."""

    def __init__(
        self,
        engine: Engine,
        wall: RealClock,
        next_turn: Callable[[Request, ModelError], Awaitable[bool]],
    ) -> None:
        super().__init__(replace(engine, is_concurrency_a_guess=False), wall)  # The lane finds it.
        self._next_turn = next_turn

    async def _reply_in_time(self, engine: Engine, request: Request) -> Reply:
        while True:
            try:
                return await super()._reply_in_time(engine, request)
            except ModelError as error:
                if not (is_busy(error) and await self._next_turn(request, error)):
                    raise


@dataclass(frozen=True)
class _Repeating:
    """A Model that first gives the answers that an earlier attempt paid for."""

    engine: Engine
    answers: Mapping[str, deque[CallResult]]

    async def reply(self, request: Request) -> Reply:
        if not (told := self.answers.get(_key(self.engine, request))):
            return await self.engine.model.reply(request)
        answer = told.popleft()
        if answer.reply is None:
            raise ModelError(answer.fault, answer.detail, concession=answer.concession)
        return answer.reply


def _worth_repeating(attempt: Attempt) -> CallResult | None:
    if attempt.reply is not None:
        return CallResult(attempt.reply)
    if (error := attempt.error) is None or error.fault in _MENDABLE:
        return None
    return CallResult(None, error.fault, attempt.detail, error.concession)


def _key(engine: Engine, request: Request) -> str:
    sent = [
        *(engine.name, request.cache_key, request.seed, request.billable_tokens, request.thrift),
        *(sorted(request.concessions), request.system, request.opening, request.schema),
        *request.tools_json,
        *map(turn_texts, request.turns),
    ]
    return hashlib.blake2b(to_json(sent).encode(errors="replace"), digest_size=16).hexdigest()
