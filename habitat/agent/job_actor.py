"""The one actor that runs any job: its cursor, its waits, its outages and its pulse."""

from collections.abc import Sequence
from inspect import isawaitable, iscoroutinefunction
from typing import cast

from actors.time import HOUR, Instant
from habitat.agent import outages, windows
from habitat.agent.context import Agent
from habitat.agent.job import NO_PULSE, AsyncWork, Job, JobRun, PlainWork
from habitat.agent.process import NoAnswer, record_skip
from habitat.agent.support import reconsider
from habitat.money.meter import Unavailable
from habitat.records import pulses
from habitat.store.db import Txn

LONGEST_WAIT = HOUR
"""For the jobs that a job needs. Then it goes ahead without them."""
_MOST_RUNS_AT_AN_INSTANT = 10_000


class JobActor:
    def __init__(self, job: Job, needed_by: Sequence[str], agent: Agent) -> None:
        self._job = job
        self._needed_by = needed_by
        """The actors of the jobs that wait for this one."""
        self._agent = agent
        self._owner = job.owner(agent)
        self._is_async = iscoroutinefunction(job.work)
        self._not_before: Instant | None = 0
        """The end of an outage. None if it outlasts this run of the daemon."""
        self._waits_since: Instant | None = None
        self._last_start: Instant = 0
        self._runs_at_last_start = 0

    def due(self) -> Instant | None:
        """Return the job's own time, or while a job that it needs is busy, the end of its wait."""
        if (due := self._own_time()) is not None:
            due = self._in_its_window(due)
        needs = self._job.trigger.after
        if due is None or not needs or due > (now := self._agent.clock.now()):
            self._waits_since = None
            return due
        starts = [start for name in needs if (start := busy_from(self._agent, name)) is not None]
        if not starts or max(starts) > now:
            self._waits_since = None
            return max(starts, default=due)
        self._waits_since = self._waits_since or now
        return self._waits_since + LONGEST_WAIT

    def busy_from(self) -> Instant | None:
        if (due := self._own_time()) is None or due > self._agent.clock.now():
            return None
        return self._in_its_window(due)

    async def act(self, requests: Sequence[object]) -> None:
        try:
            self._refuse_to_spin()
            await self._run()
        except Exception:
            for name in self._needed_by:  # They look when the supervisor has marked it as down.
                self._agent.society.run.nudge(name)
            raise
        reconsider(self._agent, self._needed_by)

    def _own_time(self) -> Instant | None:
        trigger = self._job.trigger
        cursor = 0 if trigger.cursor is None else trigger.cursor.get(self._agent.store, self._owner)
        if (due := trigger.due(self._agent, cursor)) is None or self._not_before is None:
            return None
        due = max(due, self._not_before)
        return self._agent.may_think_at(due) if self._job.rests else due

    def _in_its_window(self, due: Instant) -> Instant:
        return windows.job_time(self._agent, due) if self._is_async else due

    async def _run(self) -> None:
        job, agent = self._job, self._agent
        run = JobRun(job, agent)
        try:
            if self._is_async:
                agent.store.transact(self._finish, run, await cast(AsyncWork, job.work)(run))
            else:
                agent.store.transact(self._work_and_finish, run)
        except NoAnswer as failure:
            agent.store.transact(self._skip, run, failure)
        except Unavailable as obstacle:
            self._not_before = outages.retry_time(agent, obstacle, job.model(agent))

    def _work_and_finish(self, txn: Txn, run: JobRun) -> None:
        pulse = cast(PlainWork, self._job.work)(txn, run)
        if not isinstance(pulse, str) and isawaitable(pulse):
            raise TypeError(f"Define the work of the job {self._job.name!r} with `async def`.")
        self._finish(txn, run, pulse)

    def _skip(self, txn: Txn, run: JobRun, failure: NoAnswer) -> None:
        self._finish(txn, run, record_skip(txn, self._agent.name, failure))

    def _finish(self, txn: Txn, run: JobRun, pulse: object) -> None:
        run.move_cursor(txn)
        if pulse != NO_PULSE:
            words = pulse if isinstance(pulse, str) else "done"
            pulses.beat(txn, self._agent.name, self._job.name, words)

    def _refuse_to_spin(self) -> None:
        """Raise if the job stays due however often it runs, which would hold virtual time still."""
        now = self._agent.clock.now()
        self._runs_at_last_start = self._runs_at_last_start + 1 if now == self._last_start else 1
        self._last_start = now
        if self._runs_at_last_start > _MOST_RUNS_AT_AN_INSTANT:
            raise RuntimeError(
                f"The job {self._job.name!r} is still due after {_MOST_RUNS_AT_AN_INSTANT:,} runs. "
                "Its work must change what its trigger goes by."
            )


def busy_from(agent: Agent, job: str) -> Instant | None:
    """Return when the agent's job begins or began, if it is running or has work waiting.

    One that is switched off, resting, down after a crash or waiting out an outage has none.
    """
    tree = agent.society.run.tree
    actor = tree and tree.running(agent.actor(job))
    return actor.busy_from() if isinstance(actor, JobActor) else None


def is_busy(agent: Agent, job: str) -> bool:
    return busy_from(agent, job) is not None
