"""Several daemons on the real clock, in this one process."""

from contextlib import asynccontextmanager
from dataclasses import replace

import anyio

from actors.real_clock import system_time
from society.runtime import daemon
from tests.homes import Scripted


@asynccontextmanager
async def up(home, script=None, *, later=0):
    """`later` sets its machine's clock ahead. What has been written is committed on the way out."""
    async with daemon.started(home, now=lambda: system_time() + later) as society:
        if script is not None:
            society.engines.update(
                {
                    name: replace(engine, model=Scripted(script, engine.model))
                    for name, engine in society.engines.items()
                }
            )
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(daemon.live, society, daemon.Limit())
            try:
                yield society
            finally:
                society.run.stop("the test is over")


async def until(condition):
    with anyio.fail_after(60):
        while not (found := condition()):
            await anyio.sleep(0.05)
    return found
