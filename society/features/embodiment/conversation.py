"""The conversation of one stretch of play. It is kept in the store, step by step."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Annotated

from pydantic import PlainSerializer, TypeAdapter

from habitat.agent.draft import Draft
from habitat.model.protocol import Block, Request, Turn
from habitat.store.db import Db, Txn

PURPOSE = "play"

_NamedBlock = Annotated[Block, PlainSerializer(lambda block: block._asdict())]
"""Stored as an object, and not as a list."""


@dataclass(frozen=True, slots=True)
class Opening:
    stable: tuple[_NamedBlock, ...]
    fresh: tuple[_NamedBlock, ...]
    max_output_tokens: int


@dataclass(frozen=True, slots=True)
class ConversationStep:
    model: str
    turn: Turn
    pages: list[list[str]]
    """The long results that it added."""
    warned: bool


@cache
def _adapter() -> TypeAdapter[Opening | ConversationStep]:
    return TypeAdapter(Opening | ConversationStep)


@dataclass(slots=True)
class Conversation:
    agent: str
    stretch: int
    opening: Opening | None = None
    steps: list[ConversationStep] = field(default_factory=list)

    @classmethod
    def load(cls, db: Db, agent: str, stretch: int) -> "Conversation":
        conversation = cls(agent, stretch)
        select = "SELECT content FROM play_steps WHERE agent = ? AND stretch = ? ORDER BY id"
        for (content,) in db.execute(select, agent, stretch):
            conversation._take(_adapter().validate_json(content))
        return conversation

    def add(self, txn: Txn, part: Opening | ConversationStep) -> None:
        content = _adapter().dump_json(part).decode()
        txn.insert("play_steps", agent=self.agent, stretch=self.stretch, content=content)
        self._take(part)

    def first_request(self, draft: Draft) -> Request:
        assert self.opening is not None
        opening = self.opening
        return Request(
            PURPOSE,
            opening.stable,
            opening.fresh,
            opening.max_output_tokens,
            facts=draft.facts,
            states=draft.states,
        )

    def turns_for(self, model: str) -> list[Turn]:
        """One model's signed thinking means nothing to the fallback that takes over from it."""
        return [
            step.turn
            if step.model == model
            else replace(step.turn, reply=replace(step.turn.reply, echo=None))
            for step in self.steps
        ]

    @property
    def pages(self) -> list[list[str]]:
        return [result for step in self.steps for result in step.pages]

    @property
    def warned(self) -> bool:
        return any(step.warned for step in self.steps)

    def _take(self, part: Opening | ConversationStep) -> None:
        if isinstance(part, Opening):
            self.opening = part
        else:
            self.steps.append(part)
