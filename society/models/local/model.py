"""The embedded model as a Model."""

from typing import TYPE_CHECKING, Self

import anyio

from actors.real_clock import RealClock
from habitat.errors import Failure
from habitat.model import Fault, ModelError, Reply, Request
from society.config.models import USUAL_CACHE_MIB, ModelConfig
from society.models.adapter import Json
from society.models.chat import Chat
from society.models.local.server import LlamaServer, Sizes
from society.models.local.weights import fetch

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_SAMPLING = {
    "temperature": 0.7,
    "min_p": 0.05,
    "repeat_penalty": 1.05,
    "dry_multiplier": 0.8,  # Penalises a run of tokens that has come before.
    "dry_allowed_length": 3,
}
_OWN_WORDS, _WHOLE_PROMPT = 64, 1_024


class Local(Chat):
    """Chat Completions against a child process, which each call starts anew if it has died."""

    def __init__(
        self, config: ModelConfig, context_tokens: int, slots: int, wall: RealClock
    ) -> None:
        # The port is known only once the child listens.
        served = {"base_url": "http://127.0.0.1:0/v1", "model": "local"}
        super().__init__(config.model_copy(update=served), None, wall)
        self._source = config
        self._sizes = Sizes(context_tokens, slots, config.cache_mib or USUAL_CACHE_MIB)

    async def __aenter__(self) -> Self:
        weights = await anyio.to_thread.run_sync(fetch, self._source, abandon_on_cancel=True)
        self.server = LlamaServer(weights, self._sizes, self._wall)
        self._key = self.server.key
        await super().__aenter__()
        try:
            await self.server.address()
        except BaseException:
            await super().__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.server.stop()
        await super().__aexit__()

    def sampling(self, request: Request) -> Json:
        """A wake that copies its last entry does so for ever, but a dream may need to quote."""
        reach = _WHOLE_PROMPT if request.purpose == "wake" else _OWN_WORDS
        return {
            "seed": request.seed % 2**31,
            "extra_body": _SAMPLING | {"dry_penalty_last_n": reach},
        }

    async def send(self, sdk: "AsyncOpenAI", arguments: Json) -> bytes:
        sdk.base_url = f"{await self.server.address()}/v1"
        return await super().send(sdk, arguments)

    async def reply(self, request: Request) -> Reply:
        try:
            return await super().reply(request)
        except anyio.get_cancelled_exc_class():
            await self.server.stop()  # It may be stuck, and would hold up every later call.
            raise
        except Failure as failure:
            raise ModelError(Fault.RETRY_LATER, str(failure)) from None
        except ModelError as error:
            if error.fault is not Fault.UNKNOWN:
                raise
            await self.server.stop()
            raise ModelError(Fault.RETRY_LATER, "llama.cpp stopped during a call.") from None
