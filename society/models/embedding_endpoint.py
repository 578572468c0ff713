"""Embeddings from an OpenAI-compatible server. They are a model's replies, so they are metered."""

import base64
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import httpx2
import numpy as np

from habitat.memory.embedders import EmbedderFailure, Vectors
from habitat.memory.vector_cache import quantise
from habitat.model.price import Usage
from habitat.model.protocol import Block, ModelError, Reply, Request
from habitat.money.meter import CallFailed, TooPoor, Unavailable
from habitat.settings.models import ModelConfig
from society.models.adapter import Adapter, Json, count
from society.models.chat import openai_client

if TYPE_CHECKING:
    from openai import AsyncOpenAI

PURPOSE = "embedding"

Call: TypeAlias = Callable[[str, Request], Awaitable[Reply]]
"""Makes one request on an agent's behalf."""


class Embeddings(Adapter["AsyncOpenAI"]):
    """A request's blocks are the texts. A reply's lines are their vectors, in base 64."""

    def connect(self, http: httpx2.AsyncClient) -> "AsyncOpenAI":
        return openai_client(self.config.address.removesuffix("/embeddings"), http)

    def write(self, request: Request) -> Json:
        texts = [block.lines[0] for block in request.fresh]
        return {"model": self.config.model, "input": texts, "encoding_format": "float"}

    async def send(self, sdk: "AsyncOpenAI", arguments: Json) -> bytes:
        return (await sdk.embeddings.with_raw_response.create(**arguments)).content

    def read(self, answer: Json, sent: Json) -> Reply:
        rows = sorted(answer["data"], key=lambda row: row.get("index", 0))
        vectors = np.array([row["embedding"] for row in rows], np.float32)
        if vectors.shape[:-1] != (len(sent["input"]),) or not np.isfinite(vectors).all():
            raise ValueError("these are not the vectors that were asked for")
        text = "\n".join(base64.b64encode(vector).decode() for vector in quantise(vectors))
        # Each vector is one unit of output, which is free. Zero would mean that nobody counted.
        return Reply(text, usage=Usage(count(answer.get("usage"), "prompt_tokens"), len(vectors)))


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
