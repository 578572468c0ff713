"""A question that a job puts in its own words, with a pydantic model for the answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel

from habitat.agent.process import Question
from habitat.model import replies
from habitat.model.protocol import Block, Engine, Reply, Request
from habitat.records.journal import Entry
from habitat.store.db import Db
from habitat.text import clip, estimate_tokens, quote

A = TypeVar("A", bound=BaseModel)

BaselineAnswer = Callable[[Sequence[Any], Random], BaseModel]
"""Given the material that was shown and a seeded generator, returns the answer of `rules`."""


class Asked(NamedTuple):
    """The facts of a plain question's request."""

    material: Sequence[Any]
    baseline: BaselineAnswer | None


@dataclass(frozen=True)
class PlainQuestion(Question[Asked, A]):
    purpose: str
    instruction: str
    question: str
    shape: type[A]
    asked: Asked

    def find(self, db: Db, engine: Engine) -> Asked:
        """Keep the last pieces of the material that fit."""
        room = engine.prompt_tokens - estimate_tokens(self.instruction + self.question)
        shown = []
        for piece in reversed(self.asked.material):
            if (room := room - estimate_tokens(_line(piece, engine)) - 1) < 0:
                break
            shown.append(piece)
        return self.asked._replace(material=shown[::-1])

    def request(self, db: Db, asked: Asked, engine: Engine) -> Request:
        lines = [_line(piece, engine) for piece in asked.material]
        if left_out := len(self.asked.material) - len(lines):
            lines.insert(0, f"({left_out} earlier ones were left out for want of room.)")
        material = [Block("material", ("# To go by", *lines))] if lines else []
        return Request(
            self.purpose,
            stable=(Block(self.purpose, (self.instruction,)),),
            fresh=(*material, Block("question", (self.question,))),
            max_output_tokens=engine.max_output_tokens,
            schema=replies.schema_of(self.shape),
            facts=asked,
            is_schema_loose=True,
        )

    def check(self, asked: Asked, reply: Reply) -> A:
        return replies.parse(self.shape, reply)


def source_of(piece: object) -> str | None:
    """Return the id by which a piece of material is cited, if it has one."""
    source = piece.id if isinstance(piece, Entry) else getattr(piece, "source", None)
    return source if isinstance(source, str) else None


def _line(piece: object, engine: Engine) -> str:
    text = piece if isinstance(piece, str) else getattr(piece, "text", None)
    if not isinstance(text, str):
        raise TypeError(f"Material must be a string or have a `text`, unlike {type(piece)}.")
    label = " ".join(filter(None, (source_of(piece), getattr(piece, "origin", None))))
    return f"{label}{': ' if label else ''}{quote(clip(text, engine.prompt_tokens // 4))}"
