"""A model that is a plugin's Python function."""

import inspect
from collections.abc import Callable
from dataclasses import replace

import anyio

from habitat import plugins
from habitat.model.protocol import Fault, ModelError, Reply, Request


class FunctionModel:
    def __init__(self, reference: str, function: Callable[[Request], object]) -> None:
        self._reference, self._function = reference, function

    async def reply(self, request: Request) -> Reply:
        try:
            said = await anyio.to_thread.run_sync(self._function, request, abandon_on_cancel=True)
            said = await said if inspect.isawaitable(said) else said
        except Exception as error:
            why = f"{self._reference} failed. {plugins.fault_in(error)}"
            raise ModelError(Fault.UNKNOWN, why) from error
        if not isinstance(said, str | Reply):
            why = f"{self._reference} must return a text or a Reply, not {said!r:.60}."
            raise ModelError(Fault.UNKNOWN, why)
        reply = Reply(said) if isinstance(said, str) else said
        return reply if reply.usage else replace(reply, usage=request.usage_by_size(reply))
