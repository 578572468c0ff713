"""The calls of all runs, waiting in order for their provider and for money under the cap."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

from actors.time import Instant
from habitat.model.protocol import Fault
from society.lab.experiment.budget import ExperimentBudget
from society.lab.experiment.messages import Answer, Busy, Reserve, Settle
from society.lab.experiment.progress import Load
from society.lab.experiment.throttle import Throttle, Throttles

_MOST_REFUSALS = 8
"""A request that is refused so often may itself be the cause, so its run is told."""


@dataclass(eq=False)
class _Call:
    asked: Reserve
    ticket: int
    throttle: Throttle | None
    number: int | None = None
    """In the books, once it is reserved."""
    began: Instant | None = None
    """While it is in flight."""
    place: int = 0
    refusals: int = 0

    def land(self) -> None:
        if self.throttle is not None and self.began is not None:
            self.throttle.leave()
        self.began = None


class CallQueue:
    def __init__(self, books: ExperimentBudget, throttles: Throttles) -> None:
        self._books, self._throttles = books, throttles
        self._waiting: list[_Call] = []
        self._reserved: dict[int, _Call] = {}

    def add(self, asked: Reserve) -> None:
        self._waiting.append(
            _Call(asked, asked.ticket, asked.lane and self._throttles.of(asked.lane))
        )

    def put_off(self, busy: Busy, now: Instant) -> bool:
        """Queue a refused call again, with its reservation. False if its run must see the fault."""
        call = self._reserved[busy.call]
        assert call.throttle is not None
        assert call.began is not None
        is_passing = call.throttle.refused(now, call.began, busy.retry_after)
        call.land()
        call.ticket, call.refusals = busy.ticket, call.refusals + 1
        if may_wait := is_passing and call.refusals < _MOST_REFUSALS:
            # Behind the others that were refused, and before all that wait for money.
            self._waiting.insert(sum(each.number is not None for each in self._waiting), call)
        return may_wait

    def settle(self, told: Settle, now: Instant) -> None:
        self._books.settle(told.call, told.micro_usd, told.answer)
        call = self._reserved.pop(told.call)
        if call.throttle and call.began is not None and told.answer:
            if told.answer.reply:
                call.throttle.answered(now, call.began, call.place)
            elif told.answer.fault is Fault.UNKNOWN:
                call.throttle.lost(call.place)
        call.land()

    def drop(self, run: str) -> None:
        """Forget a run that has ended or was lost."""
        self._waiting = [call for call in self._waiting if call.asked.run != run]
        for number in [n for n, call in self._reserved.items() if call.asked.run == run]:
            self._reserved.pop(number).land()
        self._books.abandon(run)

    def grant(self, now: Instant, held_back: Container[str]) -> Iterator[tuple[str, Answer]]:
        """Yield the runs whose calls have their turn. Those held back get no more money."""
        waiting, self._waiting = self._waiting, []
        is_short = False
        for call in waiting:
            asked, throttle = call.asked, call.throttle
            needs_money = call.number is None and asked.worst > 0
            if (throttle and not throttle.is_open(now)) or (
                needs_money and (is_short or asked.run in held_back)
            ):
                self._waiting.append(call)
                continue
            granted = call.number or self._books.reserve(asked.run, asked.request, asked.worst)
            if granted is None:
                is_short = True  # Or cheaper calls could pass it for ever.
                self._waiting.append(call)
                continue
            if isinstance(granted, int):
                call.number, call.began, self._reserved[granted] = granted, now, call
                if throttle is not None:
                    call.place = throttle.enter(now)
            yield asked.run, Answer(call.ticket, granted)

    def release_unsent(self) -> None:
        """At a stop: what was refused and waits to be sent again has cost nothing."""
        for number in [call.number for call in self._waiting if call.number is not None]:
            self._books.settle(number, 0, None)
        self._waiting.clear()

    @property
    def is_calling(self) -> bool:
        return any(call.began is not None for call in self._reserved.values())

    def next_opening(self, now: Instant) -> Instant | None:
        """When a call may have its turn though nothing else happens."""
        times = (call.throttle.not_before for call in self._waiting if call.throttle)
        return min((time for time in times if time > now), default=None)

    def loads(self) -> tuple[Load, ...]:
        waiting = Counter(call.throttle for call in self._waiting)
        return tuple(each.load(waiting[each]) for each in self._throttles.values())

    def has_room(self, providers: Iterable[str]) -> bool:
        """Whether too few calls wait to keep these providers full."""
        loads = {load.provider: load for load in self.loads()}
        return all(loads[name].waiting < loads[name].limit for name in providers if name in loads)
