"""The adapter for an OpenAI-compatible server's embeddings."""

import base64
from typing import TYPE_CHECKING

import httpx2
import numpy as np

from habitat.memory.vector_cache import quantise
from habitat.model.price import Usage
from habitat.model.protocol import Reply, Request
from society.models.adapter import Adapter, Json, count
from society.models.chat import openai_client

if TYPE_CHECKING:
    from openai import AsyncOpenAI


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
