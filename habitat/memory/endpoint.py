"""An embedder on a server. Its vectors are a model's replies, so they are metered."""

import base64
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeAlias

import numpy as np

from habitat.memory.embedders import EmbedderFailure, Vectors
from habitat.model.protocol import Block, ModelError, Reply, Request
from habitat.money.meter import CallFailed, TooPoor, Unavailable
from habitat.settings.models import ModelConfig

PURPOSE = "embedding"

Call: TypeAlias = Callable[[str, Request], Awaitable[Reply]]
"""Makes one request on an agent's behalf."""


def identity_of(config: ModelConfig) -> str:
    return f"{config.address} {config.model}"


class EndpointEmbedder:
    def __init__(self, config: ModelConfig, call: Call) -> None:
        self._config, self._call = config, call

    async def identity(self) -> str:
        return identity_of(self._config)

    async def embed(self, agent: str, texts: Sequence[str]) -> Vectors:
        blocks = tuple(Block("text", (text if text.strip() else "…",)) for text in texts)
        try:
            reply = await self._call(agent, Request(PURPOSE, (), blocks, 0))
        except (TooPoor, Unavailable, CallFailed, ModelError, TimeoutError) as error:
            why = str(error) or "no answer came in time"
            raise EmbedderFailure(f"The embedder {self._config.model} failed: {why}") from None
        rows = [np.frombuffer(base64.b64decode(row), np.int8) for row in reply.text.split("\n")]
        return np.array(rows, np.float32)
