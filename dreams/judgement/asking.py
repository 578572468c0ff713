"""What the three questions about a submission share: each is asked once, and leaves an opinion."""

from dataclasses import dataclass
from typing import ClassVar, cast

from dreams.judgement import records
from dreams.judgement.records import Opinion, OpinionKind, Submission
from habitat.agent import process
from habitat.agent.process import NoAnswer, Question
from habitat.model import shapes
from habitat.model.protocol import Block, Engine, Request, Schema
from habitat.money.meter import CallAccount, Meter
from habitat.prompts import Prompt
from habitat.records import documents
from habitat.store.db import Db
from habitat.store.writer import Store
from habitat.text import clip, estimate_tokens, quote

REASON_TOKENS = 150


class NoOpinion(Exception):
    """The message says why none could be had."""


@dataclass(frozen=True)
class OpinionQuestion(Question[Submission, Opinion]):
    """A question whose only input is one submission. It is its own request's facts."""

    kind: ClassVar[OpinionKind]
    work: Submission

    async def ask(self, store: Store, meter: Meter, account: CallAccount) -> Opinion:
        """Ask for an opinion, store it and return it. Raises NoOpinion or Unavailable."""
        try:
            answered = await process.ask(self, store, meter, account)
        except NoAnswer as failure:
            raise NoOpinion(str(failure)) from None
        assert answered is not None  # It always finds its input.
        sources = (f"call:{answered.call}", *answered.result.sources)
        store.transact(
            records.opine, self.work, self.kind, answered.result._replace(sources=sources)
        )
        return cast(Opinion, records.opinion_of(store, self.work, self.kind))

    def find(self, db: Db, engine: Engine) -> Submission:
        return self.work


def instruction(db: Db, name: str, agent: str, engine: Engine, **values: object) -> Block:
    text = Prompt("dreams.judgement", name).render(db, agent, small=engine.small, **values)
    return Block(name, (text,))


def character(db: Db, agent: str, engine: Engine) -> tuple[Block, ...]:
    """Return enough of the agent's self for an opinion to be that agent's."""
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
    """Return the request, or raise NoOpinion if the model cannot read all of it.

    A check that saw only the start of the work would pass the rest unseen.
    """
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
