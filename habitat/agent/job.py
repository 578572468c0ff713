"""A job is work that is done for an agent between its wakes. This is what its author sees."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from inspect import iscoroutinefunction, signature
from typing import Any, Concatenate, ParamSpec, TypeVar

from habitat.agent.context import Agent
from habitat.agent.plain_question import A, Asked, BaselineAnswer, PlainQuestion, source_of
from habitat.agent.process import Process, ask, run_once
from habitat.agent.triggers import Trigger
from habitat.errors import BadInput
from habitat.model.protocol import Wait
from habitat.money.budget import CallAccount
from habitat.money.meter import Meter
from habitat.records import distrust
from habitat.store.db import Txn
from habitat.store.writer import Store

P = ParamSpec("P")
T = TypeVar("T")

PlainWork = Callable[[Txn, "JobRun"], str | None]
AsyncWork = Callable[["JobRun"], Awaitable[str | None]]

NO_PULSE = ""


@dataclass(frozen=True, eq=False)
class Job:
    """Each agent that a job serves gets an actor for it, with its own clock and mailbox."""

    name: str
    """The actor's role, which its pulses and its questions' calls show."""
    trigger: Trigger
    work: PlainWork | AsyncWork
    """`def work(txn, run)`, which is one transaction, or `async def work(run)`.

    It may return a few words for the pulse.
    """
    _: KW_ONLY
    serves: Callable[[Agent], bool] = lambda _: True
    """Whether the agent has this job. It is asked when the daemon starts."""
    model: Callable[[Agent], str | None] = lambda _: None
    """Returns the name of the model to ask, or None for the agent's own."""
    baseline: BaselineAnswer | None = None
    """How `rules` answers `JobRun.ask`."""
    rests: bool = True
    """Whether it rests while the agent is paused, starving or dead."""
    can_wait: bool = False
    """Whether its calls may wait up to an hour, for a vendor's half-price tier."""

    def __post_init__(self) -> None:
        if not isinstance(self.trigger, Trigger):
            raise BadInput(
                f"The job {self.name!r} needs a trigger: at_dawn(), after_wakes(n), "
                "every(interval) or when(function)."
            )
        if isinstance(self.trigger.after, str):
            raise BadInput(f"In the job {self.name!r}, write after=[{self.trigger.after!r}].")
        try:
            signature(self.work).bind(*[None] * (1 if iscoroutinefunction(self.work) else 2))
        except TypeError:
            raise BadInput(
                f"The work of the job {self.name!r} must be `def work(txn, run)` "
                "or `async def work(run)`."
            ) from None

    def cursor(self, agent: Agent) -> int:
        slot = self.trigger.cursor
        return 0 if slot is None else slot.get(agent.store, self.owner(agent))

    def move_cursor(self, txn: Txn, agent: Agent, to: int) -> None:
        if self.trigger.cursor is not None:
            self.trigger.cursor.set(txn, self.owner(agent), to)

    def owner(self, agent: Agent) -> str:
        """Return the name under which the agent's cursor is stored."""
        return f"{agent.name}/{self.name}" if self.trigger.is_cursor_shared else agent.name


class JobRun:
    """One run of one agent's job."""

    def __init__(self, job: Job, agent: Agent) -> None:
        self.job = job
        self.agent = agent
        self.since = job.cursor(agent)
        """The cursor before this run: 0 at first."""
        self._reach = job.trigger.reach(agent, self.since)
        self.through = agent.clock.now() if self._reach is None else self._reach
        """How far this run goes: a dawn, a number of wakes, or a time."""
        self.sources: list[str] = []
        """The calls that `ask` has made and what they were shown, for a row to cite."""

    async def ask(self, shape: type[A], question: str, material: Iterable[object] = ()) -> A:
        """Ask the agent's model, on the agent's budget, for an answer of this shape.

        The material is quoted as data, and its start is left out if it is too long. Each piece is
        a string, a journal entry, or a row with a `text`, an `origin` and a `source`.
        If no usable answer comes, NoAnswer ends the run: it is logged, and the cursor moves on.
        """
        agent, asked = self.agent, Asked(list(material), self.job.baseline)
        instruction = f"You are {agent.name}. {agent.settings.spine}".strip()
        plain = PlainQuestion(self.job.name, instruction, question, shape, asked)
        answered = await ask(plain, *self.means())
        assert answered is not None  # It always finds its input.
        if not distrust.latest_stranger(agent.store):  # The material may hold the home's first.
            agent.store.transact(distrust.expose_process, agent.name, answered.call, answered.work)
        self.sources += [
            f"call:{answered.call}",
            *filter(None, map(source_of, answered.work.material)),
        ]
        return answered.result

    def commit(self, write: Callable[Concatenate[Txn, P], T], *a: P.args, **k: P.kwargs) -> T:
        """Run `write` in one transaction with the move of the cursor, so that it happens once."""

        def with_cursor(txn: Txn) -> T:
            written = write(txn, *a, **k)
            self.move_cursor(txn)
            return written

        return self.agent.store.transact(with_cursor)

    async def process(self, process: Process[Any, Any]) -> str:
        """Run a process, which words its own request, and commit it with the cursor."""
        return await run_once(process, *self.means(), self.move_cursor)

    def move_cursor(self, txn: Txn) -> None:
        self.job.move_cursor(txn, self.agent, txn.time if self._reach is None else self._reach)

    def means(self) -> tuple[Store, Meter, CallAccount]:
        """Return what a model call of this job needs."""
        agent, wait = self.agent, Wait.LONG if self.job.can_wait else Wait.NEVER
        return agent.store, agent.society.meter, agent.account(self.job.model(agent), wait)
