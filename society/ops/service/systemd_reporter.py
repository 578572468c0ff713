"""Runs the daemon as a service: it reports the actors' health, and reloads on SIGHUP."""

import os
import signal
import threading
from pathlib import Path
from typing import NamedTuple

import anyio
import structlog

from actors.real_clock import RealClock
from actors.time import SECOND, Instant
from habitat.agent.context import MIND, Society
from habitat.errors import Failure
from habitat.settings.load import Config
from society.ops.service import reloading
from society.ops.service.notify import Notifier
from society.runtime import daemon, health, refusal
from society.runtime.care.chores import Chores

_LONGEST_SILENCE = 10 * SECOND


class HealthSummary(NamedTuple):
    is_sound: bool
    """False when only a new process would help."""
    summary: str


def condition_of(society: Society) -> HealthSummary:
    """One agent that was given up is no reason to interrupt the others."""
    assert society.run.tree is not None
    if society.run.tree.failure is not None:
        return HealthSummary(
            False, f"{society.run.tree.failure.name} kept crashing, and was given up"
        )
    if stuck := _stuck(society):
        return HealthSummary(False, f"{stuck} is stuck")
    living = [agent for agent in society.agents.values() if agent.alive]
    lost = sum(health.is_given_up(society.run.tree, agent.actor(MIND)) for agent in living)
    found = health.survey(society)
    summary = (
        f"{len(living):,} of {len(society.agents):,} agents alive; "
        f"{found['actors'] - found['down']:,} of {found['actors']:,} actors up"
    )
    if found["crashes"]:
        summary += f"; crashes: {found['crashes']:,}; agents given up: {lost:,}"
    return HealthSummary(not living or lost < len(living), summary)


def _stuck(society: Society) -> str | None:
    return society.service(Chores).stalls.stuck


async def run(home: Path, limit: daemon.Limit, watcher: daemon.Watcher) -> None:
    """As `daemon.run`."""
    reporter = SystemdReporter(Notifier.of(os.environ), watcher)
    try:
        async with anyio.create_task_group() as chores:
            if _takes_hangups():
                chores.start_soon(reporter.reload_on_hangups)
            if reporter.is_managed:
                chores.start_soon(reporter.keep_reporting)
            await daemon.run(home, limit, reporter)
            chores.cancel_scope.cancel()
    except ExceptionGroup as errors:
        error = errors.exceptions[0]
        if isinstance(error, Failure):
            reporter.tell_failure(error)
            if reporter.is_managed and reporter.has_finished:
                return  # An exit status of 1 would have systemd undo the operator's halt.
        else:
            reporter.tell_failure(f"It crashed with {type(error).__name__}.")
        raise error from error.__cause__


def _vet(home: Path) -> Config | Exception:
    try:
        return reloading.vetted(home)
    except Exception as why:  # Whatever is wrong with the new config, the old one can go on.
        return why


def _takes_hangups() -> bool:
    """On a terminal SIGHUP means that it was closed, and nobody would see what is spent."""
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and not any(os.isatty(stream) for stream in range(3))


class SystemdReporter:
    """Watches each run of one process, and passes what it sees on to the usual watcher."""

    def __init__(self, notifier: Notifier, watcher: daemon.Watcher) -> None:
        self._notifier = notifier
        self._watcher = watcher
        self._society: Society | None = None
        self._begun = anyio.Event()
        self._is_ready = False
        self._is_leaving = False
        self.is_managed = notifier.address is not None
        self.has_finished = False
        """Its last run ended as asked, though an actor may have been given up on the way."""

    def begin(self, society: Society, until: Instant | None) -> None:
        self._society, self._is_ready, self._is_leaving = society, False, False
        self._begun.set()
        self._watcher.begin(society, until)

    def refresh(self) -> None:
        self._watcher.refresh()
        if (society := self._society) is None or not self.is_managed:
            return
        # Even a run that is already over: to systemd, one that was never ready has failed.
        if not self._is_ready and society.run.tree is not None and society.run.tree.is_up:
            self._is_ready = self._report(society, READY=1)
        if society.run.stop_reason:
            self._tell_leaving(society)

    def end(self, reason: str) -> None:
        society, self._society = self._society, None
        assert society is not None
        self.has_finished = society.run.has_shut_down and not (
            society.run.failed or society.run.restarts
        )
        self._tell_leaving(society)
        self._notifier.send(
            STATUS=f"{'Between runs' if society.run.restarts else 'Stopped'}: {reason}"
        )
        self._watcher.end(reason)

    def tell_failure(self, failure: Failure | str) -> None:
        self._notifier.send(STATUS=failure)

    async def keep_reporting(self) -> None:
        """It shares the actors' event loop, so it falls silent if that is held up."""
        wall, watchdog = RealClock(), self._notifier.watchdog
        pause = min(_LONGEST_SILENCE, watchdog // 3) if watchdog else _LONGEST_SILENCE
        await self._begun.wait()
        while True:
            await wall.sleep(pause)
            if (society := self._society) is not None and (_stuck(society) or not self._is_leaving):
                self._report(society)
            elif watchdog:  # It may be waiting for room on the disk, or for a download.
                self._notifier.send(WATCHDOG=1)

    async def reload_on_hangups(self) -> None:
        with anyio.open_signal_receiver(signal.SIGHUP) as hangups:
            async for _ in hangups:
                while not await self._reload():
                    await RealClock().sleep(SECOND // 4)

    async def _reload(self) -> bool:
        """False if no run was going on throughout: the next may have read the file too soon."""
        if (society := self._society) is None or society.run.stop_reason:
            return False
        verdict = await anyio.to_thread.run_sync(_vet, society.home, abandon_on_cancel=True)
        if society is not self._society or society.run.stop_reason:
            return False
        if isinstance(verdict, Exception):
            refusal.refuse(society, verdict)
        elif verdict.text != society.config.text:
            society.run.restart("it reloads society.toml")
            self._tell_leaving(society)
            return True
        else:
            refusal.lift(society)
            structlog.get_logger().info("notice", text="society.toml has not changed.")
        self._report(society)
        return True

    def _report(self, society: Society, **more: int) -> bool:
        is_sound, summary = condition_of(society)
        if is_sound and self._notifier.watchdog:
            more["WATCHDOG"] = 1
        refused = refusal.REFUSAL.get(society.store)
        return self._notifier.send(**more, STATUS=f"{summary}. {refused}")

    def _tell_leaving(self, society: Society) -> None:
        if not self._is_leaving:
            self._is_leaving = True
            state = "RELOADING" if society.run.restarts else "STOPPING"
            self._notifier.send(
                **{state: 1}, STATUS=f"Finishing open wakes: {society.run.stop_reason}"
            )
