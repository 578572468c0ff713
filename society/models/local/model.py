"""The embedded model as a Model."""

from typing import TYPE_CHECKING, Self

import anyio

from actors.real_clock import RealClock
from habitat.errors import Failure
from habitat.model.protocol import Fault, ModelError, Reply, Request
from habitat.settings.models import USUAL_CACHE_MIB, ModelConfig
from habitat.text import to_json
from society.models.adapter import Json
from society.models.chat import ChatCompletions
from society.models.local.server import LlamaServer, Sizes
from society.models.local.weights import fetch

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_SAMPLING: Json = {
    "temperature": 0.7,
    "min_p": 0.05,
    "repeat_penalty": 1.05,
    "dry_multiplier": 0.8,  # Penalises a run of tokens that has come before.
    "dry_allowed_length": 3,
}
_OWN_WORDS, _WHOLE_PROMPT = 64, 1_024
_TWO_SENTENCES = r"""
root ::= sentence (" " sentence)?
sentence ::= ([^.!?:"“”\\\n] | [0-9] [.:] [0-9] | ("Mr" | "Mrs" | "Ms" | "Dr" | "St") ". ")+ [.!?]
"""
"""Left free, it runs on until it is cut, and writes headings and other people's lines."""
_FOR_PROSE = {
    "grammar": _TWO_SENTENCES,
    "min_p": 0.1,  # Less lets a small model stray into headings and other languages.
    "repeat_penalty": 1.0,
    "presence_penalty": 1.0,  # Against all that it has read, which it would otherwise retell.
    "repeat_last_n": _WHOLE_PROMPT,
    "dry_multiplier": 1.5,
    "dry_penalty_last_n": _WHOLE_PROMPT,
}


class Local(ChatCompletions):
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
        is_wake = request.purpose == "wake" and request.schema is None
        sampling = _SAMPLING | {"dry_penalty_last_n": _WHOLE_PROMPT if is_wake else _OWN_WORDS}
        if is_wake and self.config.emulates_tools:
            sampling |= _FOR_PROSE
        return {"seed": request.seed % 2**31, "extra_body": sampling}

    async def send(self, sdk: "AsyncOpenAI", arguments: Json) -> bytes:
        sdk.base_url = f"{await self.server.address()}/v1"
        return await super().send(sdk, arguments)

    def write(self, request: Request) -> Json:
        sent = super().write(request)
        if "response_format" in sent and self.config.emulates_tools and self.server.has_llguidance:
            # Left free to, it spends a third of its tokens on indenting its JSON.
            schema = {**(request.schema or {}), "x-guidance": {"whitespace_flexible": False}}
            del sent["response_format"]
            return self.extended(
                sent, {"grammar": f"%llguidance {{}}\nstart: %json {to_json(schema)}"}
            )
        return sent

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
