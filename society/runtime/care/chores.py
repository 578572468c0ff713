"""What a daemon does beside its actors, so that it can be left alone."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import anyio

from habitat.agent.context import Society
from society.runtime.care import machine, retention, webhook
from society.runtime.care.settings import CARE
from society.runtime.care.stalls import Stalls


@asynccontextmanager
async def opened(society: Society) -> AsyncIterator["Chores"]:
    care = society.config.file[CARE]
    address = webhook.address_of(society.config, society.secrets) if society.is_live else None
    async with AsyncExitStack() as stack:
        if care.metrics_port is not None and society.is_live:
            from society.runtime.care import metrics

            await stack.enter_async_context(
                metrics.served(society, care.metrics_host, care.metrics_port)
            )
        yield Chores(society, None if address is None else webhook.Webhook(society, address))


class Chores:
    def __init__(self, society: Society, alerts: webhook.Webhook | None) -> None:
        self._society, self._alerts = society, alerts
        self.stalls = Stalls(society)

    async def keep_doing(self) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(retention.keep_within_bounds, self._society)
            tasks.start_soon(self.stalls.keep_watch)
            if not self._society.virtual:  # Its alerts would make histories differ by machine.
                tasks.start_soon(machine.keep_watch, self._society)
            if self._alerts is not None:
                tasks.start_soon(self._alerts.keep_posting)

    async def finish(self) -> None:
        """The alert that matters most may be the one that ended the run."""
        retention.drop_the_old(self._society)
        if self._alerts is not None:
            await self._alerts.post_news()
