"""Finding the passages that speak of a topic in other words: by embedding, and by a model."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from actors.real_clock import RealClock
from habitat.errors import Failure
from habitat.home import homes, recording
from habitat.memory import embedding
from habitat.memory.embedders import Embedder, OnnxEmbedder
from habitat.model import replies
from habitat.model.protocol import Block, Engine, Reply, Request, Stop
from habitat.money.budget import Budget
from habitat.money.meter import CallAccount, CallFailed, Meter, Unavailable
from habitat.prompts import Prompt
from habitat.settings.load import Config
from habitat.settings.models import ModelConfig
from habitat.store.db import Db
from habitat.text import clip, estimate_tokens, quote
from society.models.engines import key_for, open_engines, secret_headers
from society.runtime.side_budget import SideBooks, SideBudget, side_meter

PURPOSE = "forget"
NEAR = 0.5
"""The cosine from which a passage counts as a mention."""

_PROMPT = Prompt("society.homes.forget", PURPOSE)
_EMBEDDED_AT_ONCE = 32
_LONGEST_TOKENS = 150
_MOST_AT_ONCE = 60
_MOST_FOR_A_SMALL_MODEL = 6
_ATTEMPTS = 3


class Chosen(BaseModel):
    mentions: list[int]


class Finders:
    """What is paid for is booked in the home, under its caps and outside its history."""

    def __init__(
        self,
        home: Path,
        db: Db,
        config: Config,
        phrases: Sequence[str],
        sponsor: Budget | None,
        rig: Callable[[Engine], Engine],
    ) -> None:
        self._home, self._db, self._config, self._phrases = home, db, config, phrases
        self._keys, self._rig = homes.find_secrets(config), rig
        self._agent = next(iter(config.agents))
        self._budget = SideBudget.of(home, config, self._agent, PURPOSE)
        self._budget.balance = None  # No agent pays, so its poverty is no limit.
        self._sponsor = sponsor or self._budget

    @property
    def micro_usd(self) -> int:
        return self._budget.spent

    async def by_embedding(self, name: str, passages: Sequence[str]) -> list[str]:
        choice = embedding.choose(name, self._config, self._home)
        assert choice is not None
        if not isinstance(choice, ModelConfig):
            return await self._near(OnnxEmbedder(choice), passages)
        from habitat.memory.endpoint import EndpointEmbedder
        from society.models.embedding_endpoint import Embeddings

        key, headers = key_for(name, choice, self._keys), secret_headers(name, choice, self._keys)
        async with Embeddings(choice, key, RealClock(), headers) as adapter:
            engine, meter = self._rig(embedding.engine_of(name, choice, adapter)), self._meter()

            async def call(agent: str, request: Request) -> Reply:
                return (await meter.call(CallAccount(agent, engine), request, lambda _: None)).reply

            return await self._near(EndpointEmbedder(choice, call), passages)

    async def by_model(self, name: str, passages: Sequence[str]) -> list[str]:
        recording.refuse_calls(self._home, [name])
        table = self._config.model(name).rooted(self._home)
        async with open_engines({name: table}, self._keys, RealClock()) as engines:
            engine, meter, found = self._rig(engines[name]), self._meter(), []
            for batch in _batches(passages, engine):
                numbers = await self._ask(meter, engine, batch)
                found += [text for number, text in enumerate(batch, 1) if number in numbers]
        return found

    def _meter(self) -> Meter:
        return side_meter(SideBooks(self._home), self._config, self._sponsor)

    async def _near(self, embedder: Embedder, passages: Sequence[str]) -> list[str]:
        async def directions(texts: Sequence[str]) -> np.ndarray:
            vectors = await embedder.embed(self._agent, [clip(t, _LONGEST_TOKENS) for t in texts])
            return np.array(vectors / np.maximum(np.linalg.norm(vectors, axis=1), 1e-9)[:, None])

        topics, found = await directions(self._phrases), []
        for start in range(0, len(passages), _EMBEDDED_AT_ONCE):
            batch = passages[start : start + _EMBEDDED_AT_ONCE]
            cosines = (await directions(batch) @ topics.T).max(axis=1)
            found += [text for text, cosine in zip(batch, cosines, strict=True) if cosine >= NEAR]
        return found

    async def _ask(self, meter: Meter, engine: Engine, batch: Sequence[str]) -> list[int]:
        topic = f"The topic: {' or '.join(map(quote, self._phrases))}"
        lines = (f"{n}. {quote(clip(text, _LONGEST_TOKENS))}" for n, text in enumerate(batch, 1))
        number = {"type": "integer", "enum": list(range(1, len(batch) + 1))}
        numbers = {"type": "array", "items": number, "maxItems": len(batch)}
        request = Request(
            PURPOSE,
            (Block("task", (_PROMPT.render(self._db, self._agent, small=engine.small),)),),
            (Block("topic", (topic,)), Block("passages", tuple(lines))),
            engine.max_output_tokens,
            schema={**replies.schema_of(Chosen), "properties": {"mentions": numbers}},
        )
        account, read = CallAccount(self._agent, engine), partial(replies.parse, Chosen)
        for _ in range(_ATTEMPTS):
            try:
                return (await meter.call(account, request, read)).value.mentions
            except (CallFailed, Unavailable) as problem:
                why = str(problem)
                if not isinstance(problem, CallFailed) or problem.outcome is not Stop.INVALID:
                    break
        raise Failure(
            f"{engine.name} could not go through the passages, so no list is made: {why}\n"
            "Name another with --finder, or do without: --by keyword,embedding"
        )


def _batches(passages: Sequence[str], engine: Engine) -> Iterator[list[str]]:
    most = _MOST_FOR_A_SMALL_MODEL if engine.small else _MOST_AT_ONCE
    batch: list[str] = []
    tokens = 0
    for passage in passages:
        size = min(estimate_tokens(passage), _LONGEST_TOKENS) + 4
        if batch and (len(batch) == most or tokens + size > engine.prompt_tokens * 3 // 4):
            yield batch
            batch, tokens = [], 0
        batch.append(passage)
        tokens += size
    if batch:
        yield batch
