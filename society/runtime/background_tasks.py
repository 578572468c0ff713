"""What a run does on the wall clock, beside its actors. None of it is supervised."""

import itertools
import signal
import threading
from collections.abc import Callable

import anyio
from anyio.abc import TaskGroup

from actors.pace import Pace
from actors.time import MILLISECOND, SECOND, Duration
from habitat.agent.context import Society
from habitat.home import homes, input_dispatcher
from habitat.store import inputs
from society.runtime import health
from society.runtime.care import logs

_BATCH_AGE = 250 * MILLISECOND
_WATCH = 250 * MILLISECOND
_FILES = SECOND
_FILES_PER_AGENT, _RAREST_FILES = 100 * MILLISECOND, 20 * SECOND
"""In a virtual run each round writes to everyone's files, which takes a millisecond for each."""
_VIRTUAL_PATIENCE = 4
"""A virtual run may use all the time that there is, so its rounds may be so many times rarer."""
_LOOKED_AT = 10


def start(society: Society, tasks: TaskGroup, show: Callable[[], None] | None) -> None:
    """`tasks` also holds the run, which a second signal cancels with them."""
    tasks.start_soon(society.store.keep_committing, society.wall, _longest(society, _BATCH_AGE))
    tasks.start_soon(_keep_files, society)
    tasks.start_soon(health.keep_publishing, society)
    tasks.start_soon(_keep_watch, society, show)
    tasks.start_soon(_stop_on_signals, society, tasks.cancel_scope)


def _longest(society: Society, usual: Duration) -> Duration:
    return usual * _VIRTUAL_PATIENCE if society.virtual else usual


async def _keep_files(society: Society) -> None:
    """An agent's edits are also looked for before each of its wakes."""
    in_turn = (name for _ in itertools.count() for name in society.agents)  # Births add to them.
    told_of_config = False
    soonest = min(max(len(society.agents) * _FILES_PER_AGENT, _FILES), _RAREST_FILES)
    pace = Pace(society.wall, *((soonest, _RAREST_FILES) if society.virtual else (_FILES, _FILES)))
    while True:
        await pace.rest()
        for name in itertools.islice(in_turn, min(len(society.agents), _LOOKED_AT)):
            society.files.take_edits(name)
        homes.write_files(society)
        society.lowering.look()  # It may be spoilt again before the next paid call.
        if not told_of_config and homes.config_has_changed(society.home, society.config):
            logs.warn("society.toml has changed. A start or reload takes it in, or says why not.")
            told_of_config = True


async def _keep_watch(society: Society, show: Callable[[], None] | None) -> None:
    pace = Pace(society.wall, _WATCH, _longest(society, _WATCH))
    while True:
        await pace.rest()
        society.store.raise_if_lost()
        if inputs.any_waiting(society.store):
            society.run.nudge(input_dispatcher.INPUT_DISPATCHER)
        if show is not None:
            society.store.commit()  # Show nothing that a crash could take back.
            show()


async def _stop_on_signals(society: Society, run_scope: anyio.CancelScope) -> None:
    """The first lets open wakes finish. The second does not wait."""
    if threading.current_thread() is not threading.main_thread():
        return
    with anyio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
        async for _ in signals:
            if society.run.stop_reason:
                run_scope.cancel()
            society.run.stop("it was asked to stop")
