"""An outside mind's requests in the books: each is reserved and settled like a call of ours."""

from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from dataclasses import replace

from actors.time import MILLISECOND
from habitat.agent import outages
from habitat.agent.draft import Draft
from habitat.errors import BadInput
from habitat.model.protocol import Fault, Reply, Request
from habitat.money import calls
from habitat.money.budget import Attempt, Budget, CallAccount, CallFailed, TooPoor, Unavailable
from habitat.money.ledger import dollars
from habitat.records import events
from habitat.sandbox.http import Exchange
from habitat.sandbox.proxy import RequestProgress
from society.features.scripts.outside import tariff
from society.models.faults import GATEWAY_GAVE_UP

PROCESS = "outside"
_ASK_AGAIN = 100 * MILLISECOND


class Toll:
    """For one run of the program."""

    def __init__(self, draft: Draft, base_url: str) -> None:
        self._tab, self._agent, self._base_url = draft.account, draft.agent, base_url
        self._society = draft.agent.society
        self._held = 0
        self._obstacle: TooPoor | Unavailable | None = None
        self.why_closed: str | None = None
        """Once there is a reason, nothing more passes, and the run is to end."""

    async def __call__(
        self, exchange: Exchange, send: Callable[[RequestProgress], Awaitable[None]]
    ) -> str | None:
        """Returns why the request was not sent, if it was not."""
        society, passage = self._society, RequestProgress()
        if exchange.path not in tariff.USAGE_OF:
            await send(passage)
            return None
        try:
            tables, now = society.config.file.models, society.wall.now()
            quote = tariff.quote(exchange.body, self._base_url, tables, now)
        except BadInput as problem:
            return self._tell_of(problem)
        engine = replace(self._tab.engine, name=society.scrubber.text(quote.model), paid=True)
        request = Request(PROCESS, (), (), quote.output_tokens)

        def attempt() -> Attempt:
            return _attempt(exchange.path, quote, passage)

        with ExitStack() as afterwards:
            account = replace(self._tab, engine=engine)
            try:
                for budget in filter(None, (society.budget, society.meter.sponsor)):
                    call = await self._reserve(budget, account, request, quote.worst)
                    afterwards.callback(self._settle, budget, call, quote.worst, attempt)
            except (TooPoor, Unavailable, CallFailed) as obstacle:
                return self._close(obstacle, account)
            await send(passage)
        return None

    def conclude(self) -> None:
        """After the run. Raises TooPoor if it could not pay for even one request."""
        if isinstance(self._obstacle, Unavailable):
            outages.block(self._agent, self._obstacle)
        elif self._obstacle is not None and not self._tab.real_spent:
            raise self._obstacle

    async def _reserve(
        self, budget: Budget, account: CallAccount, request: Request, worst: int
    ) -> int:
        is_own = budget is self._society.budget
        while True:
            if self.why_closed or self._agent.is_called_off():
                raise Unavailable(self.why_closed or "It was called off.", self._society.wall.now())
            if is_own:  # Its other requests are under the same wake_cap.
                account.real_spent = self._tab.real_spent
                self._society.budget.tighten(account)
                account.check_cap(worst)
            if (
                not is_own
                or account.cap is None
                or account.real_spent + self._held + worst <= account.cap
            ):
                self._held += worst * is_own
                call = None
                try:
                    if (call := await budget.reserve(account, request, worst)) is not None:
                        return call
                finally:
                    self._held -= worst * (is_own and call is None)
            await self._society.wall.sleep(_ASK_AGAIN)

    def _settle(self, budget: Budget, call: int, worst: int, came: Callable[[], Attempt]) -> None:
        budget.settle(call, attempt := came())
        if budget is self._society.budget:
            self._held -= worst
            self._tab.add(attempt.bill)

    def _close(self, obstacle: TooPoor | Unavailable | CallFailed, account: CallAccount) -> str:
        why = f"It {obstacle}." if isinstance(obstacle, TooPoor) else str(obstacle)
        if isinstance(obstacle, CallFailed):
            why = (
                f"{account.agent}'s wake_cap is {dollars(account.cap or 0)}, and {obstacle.detail}."
            )
            obstacle = Unavailable(f"{why} Raise it and restart.", None)
            if account.real_spent:  # The next wake starts afresh.
                self.why_closed = self.why_closed or why
        if not (self.why_closed or self._agent.is_called_off()):
            self.why_closed, self._obstacle = why, obstacle
        return why

    def _tell_of(self, problem: BadInput) -> str:
        name, why = self._agent.name, self._society.scrubber.text(str(problem))
        told = f"A request of {name}'s mind was refused. {why}"
        incident = f"no price/{name}/{self._society.run.opened}"
        self._agent.store.transact(events.alert_once, incident, told, name)
        return why


def _attempt(path: str, quote: tariff.Quote, passage: RequestProgress) -> Attempt:
    if not passage.has_left:
        return Attempt(calls.UNSENT, "", calls.FREE)
    status = passage.status
    if status is not None and status >= 300 and status not in GATEWAY_GAVE_UP:
        fault = Fault.RETRY_LATER if status == 429 or status >= 500 else Fault.REJECTED
        return Attempt(fault.value, f"the provider answered {status}", calls.FREE)
    usage = tariff.usage_in(path, bytes(passage.heard), is_whole=passage.is_whole)
    if usage is None and not (passage.is_whole and status == 200):
        return Attempt(calls.UNKNOWN, "no whole reply came", calls.bill_unknown(quote.worst))
    bill = calls.bill_for(quote.worst, usage, quote.price)
    return Attempt(calls.OK, "", bill, Reply(usage=usage))
