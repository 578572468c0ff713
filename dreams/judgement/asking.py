"""What the three questions about a submission share: each is asked once, and leaves an opinion."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

from pydantic import BaseModel, ConfigDict

from dreams.judgement import records
from dreams.judgement.records import Kind, Opinion, Submission
from habitat.agent.process import run_once
from habitat.model import shapes
from habitat.model.protocol import Block, Engine, Reply, Request, Schema
from habitat.money.meter import CallAccount, Meter
from habitat.prompts import Prompt
from habitat.records import documents
from habitat.store.db import Db, Txn
from habitat.store.writer import Store
from habitat.text import clip, estimate_tokens, quote

REASON_TOKENS = 150


class NoOpinion(Exception):
    """The message says why none could be had."""


class Answer(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, defer_build=True)


@dataclass(frozen=True)
class Question(ABC):
    """A process whose only input is one submission. It is its own request's facts."""

    kind: ClassVar[Kind]
    work: Submission
    _failures: list[str] = field(default_factory=list, kw_only=True)

    async def ask(self, store: Store, meter: Meter, account: CallAccount) -> Opinion:
        """Raises NoOpinion or Unavailable."""
        await run_once(self, store, meter, account)
        if (opinion := records.opinion_of(store, self.work, self.kind)) is None:
            raise NoOpinion(self._failures[-1])
        return opinion

    def find(self, db: Db, engine: Engine) -> Submission:
        return self.work

    @abstractmethod
    def request(self, db: Db, work: Submission, engine: Engine) -> Request: ...

    @abstractmethod
    def check(self, work: Submission, reply: Reply) -> Opinion: ...

    def commit(self, txn: Txn, work: Submission, opinion: Opinion, call: int) -> None:
        sources = (f"call:{call}", *opinion.sources)
        records.opine(txn, work, self.kind, opinion._replace(sources=sources))

    def give_up(self, txn: Txn, work: Submission, why: str) -> None:
        self._failures.append(why)


def instruction(db: Db, name: str, agent: str, engine: Engine, **values: object) -> Block:
    text = Prompt("dreams.judgement", name).render(db, agent, small=engine.small, **values)
    return Block(name, (text,))


def character(db: Db, agent: str, engine: Engine) -> tuple[Block, ...]:
    """Enough of a self for an opinion to be that agent's."""
    paths = (documents.SOUL,) if engine.small else documents.SELF
    room = engine.prompt_tokens // (12 if engine.small else 20)
    texts = {path: (documents.read(db, agent, path) or "").strip() for path in paths}
    return tuple(
        Block(path, (f"# Your {path.removesuffix('.md')}", clip(text, room)))
        for path, text in texts.items()
        if text
    )


def shown(work: Submission, tokens: int | None = None) -> Block:
    return Block("work", ("# The work", quote(clip(work.text, tokens) if tokens else work.text)))


def whole(request: Request, engine: Engine) -> Request:
    """A check that saw only the start of the work would pass the rest unseen."""
    room = engine.context_tokens - engine.margin_tokens - request.max_output_tokens
    if (over := estimate_tokens(request.system + request.opening) - room) > 0:
        raise NoOpinion(f"it is about {over:,} tokens too long to be read whole")
    return request


def sentence(engine: Engine) -> Schema:
    if engine.small:
        return shapes.text(160, shortest=30)
    return {"type": "string", "maxLength": 400}


def tidy(reason: str, tokens: int = REASON_TOKENS) -> str:
    return clip(" ".join(reason.split()), tokens)
