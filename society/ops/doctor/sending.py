"""Sending one model its requests: through the meter, under the home's caps, and under a ceiling."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from actors.real_clock import RealClock
from actors.time import Duration
from habitat.agent.process import ATTEMPTS
from habitat.model.protocol import Engine, Reply, Stop, ToolResult, Turn
from habitat.money.budget import Attempt, CallAccount, CallFailed, GaveUp, SwitchedOff, Unavailable
from habitat.money.meter import CheckedReply
from habitat.settings.load import Config
from habitat.wake.planning import ReplyPlan
from society.ops.doctor import verdicts
from society.ops.doctor.capture import Sample
from society.ops.doctor.verdicts import Remark, Verdict
from society.runtime.side_budget import SideBooks, SideBudget, side_meter

PROCESS = "doctor"
_NOT_RUN = "Not run: this is a rehearsal. Now end your turn as you usually would."


@dataclass(frozen=True)
class SentSample:
    sample: Sample
    remarks: Sequence[Remark]
    attempts: Sequence[Attempt] = ()
    time: Duration = 0


class Rehearsal:
    """Of one model. The replies are read, and nothing that they ask for is done."""

    def __init__(self, home: Path, config: Config, engine: Engine, samples: Sequence[Sample]):
        self.engine, self.samples = engine, samples
        self.spent = 0
        self._home, self._config = home, config
        self._books = SideBooks(home, teaches_the_home=True)
        self._meter = side_meter(self._books, config, SideBudget(home, config, PROCESS))
        self._is_hopeless = False
        self.ceiling = self._ceiling() if engine.paid else 0

    @property
    def planned(self) -> Sequence[Sample]:
        """The first wake is there twice, as it is taken one step further."""
        return [*(first for first in self.samples[:1] if first.request.tools), *self.samples]

    async def trials(self) -> AsyncIterator[SentSample]:
        for sample in self.samples:
            trial, answer = await self._try(sample)
            yield trial
            # Only this sends a model its own calls and thinking back, or can be read from a cache.
            if sample is self.samples[0] and answer and isinstance(answer.value, ReplyPlan):
                yield (await self._try(_next_step(sample, answer.value)))[0]
        if not self._is_hopeless:
            self._books.replace_at_home(self.engine.name, self._meter.adaptation(self.engine))

    def _ceiling(self) -> int:
        """Each request at its worst, and one more that thinks for as long as it may."""
        engine, worst = self.engine, self._meter.worst_case
        deep = replace(engine, thinking_tokens=engine.most_thinking_tokens)
        spare = max(worst(deep, each.request) for each in self.samples)
        return spare + sum(worst(engine, each.request) for each in self.planned)

    async def _try(self, sample: Sample) -> tuple[SentSample, CheckedReply[object] | None]:
        if self._is_hopeless:
            return SentSample(sample, [Remark(Verdict.SKIPPED, "")]), None
        meter, wall, answer = self._meter, RealClock(), None
        meter.sponsor = SideBudget.of(self._home, self._config, sample.agent, PROCESS)
        account = CallAccount(sample.agent, self.engine, cap=self.ceiling - self.spent)
        made, before, began = len(self._books.attempts), meter.adaptation(self.engine), wall.now()
        try:
            answer = await self._ask(account, sample)
            ending = [*verdicts.of_the_reply(sample.request, answer.reply, answer.value)]
        except (CallFailed, Unavailable) as error:
            model = self._config.model(self.engine.name)
            ending = [verdicts.failure(error, sample.request, self._books.attempts[made:], model)]
            self._is_hopeless = _stops_the_rest(error)
        self.spent += account.real_spent * self.engine.paid
        attempts, after = self._books.attempts[made:], meter.adaptation(self.engine)
        remarks = dict.fromkeys(verdicts.on_the_way(sample.request, attempts, before, after))
        return SentSample(sample, [*remarks, *ending], attempts, wall.now() - began), answer

    async def _ask(self, account: CallAccount, sample: Sample) -> CheckedReply[object]:
        """As in earnest, one reply that cannot be used is not the end."""
        for _ in range(ATTEMPTS - 1):
            try:
                return await self._meter.call(account, sample.request, sample.check)
            except CallFailed as failure:
                if failure.outcome is not Stop.INVALID:
                    raise
        return await self._meter.call(account, sample.request, sample.check)


def _stops_the_rest(error: CallFailed | Unavailable) -> bool:
    if isinstance(error, CallFailed):
        return isinstance(error.outcome, GaveUp)
    return not isinstance(error, SwitchedOff)


def _next_step(sample: Sample, plan: ReplyPlan) -> Sample:
    results = tuple(ToolResult(call.id, _NOT_RUN) for call in plan.reply.calls)
    turn = Turn(plan.reply, results, "" if results else "Go on.")

    def check(reply: Reply) -> object:
        """One that calls nothing lets its first answer stand."""
        return sample.check(reply) if reply.calls else None

    return replace(sample, request=replace(sample.request, turns=(turn,)), check=check)
