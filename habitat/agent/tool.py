"""A tool, as a value."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict

from habitat.agent.draft import Draft
from habitat.model import replies, shapes
from habitat.model.protocol import Schema, ToolCall, ToolSpec
from habitat.sources import SOCIETY, of_no_agent

A = TypeVar("A", bound=BaseModel)


class Effect(Enum):
    STAGED = "staged"
    """It adds to the draft, and commits with the wake."""
    READING = "reading"
    """It changes nothing. The wake goes on, so that the model sees the result."""
    IMMEDIATE = "immediate"
    """It acts at once, between a stored intent and a stored result, and is never retried."""


class Arguments(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, defer_build=True)


@dataclass(frozen=True, slots=True)
class Result:
    text: str
    origin: str = SOCIETY
    """A stranger, such as `web:example.org`, whose text is quoted as data and distrusted."""
    failed: bool = False
    fee_micro_usd: int = 0
    """What the tool has charged, to be shown with the result."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "origin", of_no_agent(self.origin))


Outcome = str | Result


@dataclass(frozen=True)
class Tool:
    spec: ToolSpec
    effect: Effect
    run: Callable[[Draft, Any], Outcome | Awaitable[Outcome]]
    """Raises BadInput to tell the model why not."""
    parse: Callable[[dict[str, Any]], Any] = dict
    """Raises InvalidReply."""
    routine: bool = False
    """Unless it fails, a wake may end without the model having seen its result. The next wake is
    then shown the result's first paragraph."""
    is_retold: bool = True
    """False for a routine tool whose result reaches the next wake in another way."""
    sensitive: bool | Callable[[Any], bool] = False
    """A wake that has read distrusted text may use it only with the operator's yes.

    A function tells that of one call, from its arguments.
    """
    forgiving: bool = False
    """It can do no harm without an argument that it lacks, as `mode` would to `write_file`."""
    shape: type[BaseModel] | None = None
    """Of its arguments, if they are Society's own. Slips in those are mended before `parse`."""
    usable: Callable[[Draft], object] | None = None
    """Whether it has anything to work on at this step. If not, the model is not told of it."""
    needs_grant: bool = True
    """False for one that only finishes what another began: `wake.tools` need not name it."""

    @classmethod
    def of(
        cls,
        name: str,
        description: str,
        effect: Effect,
        arguments: type[A],
        run: Callable[[Draft, A], Outcome | Awaitable[Outcome]],
        *,
        closing: bool = False,
        sensitive: bool = False,
        forgiving: bool = False,
        usable: Callable[[Draft], object] | None = None,
        roomy: Sequence[str] = (),
        rare: bool = False,
    ) -> "Tool":
        """Building a schema takes time, so keep the tool that this returns."""
        schema = replies.schema_of(arguments)
        spec = ToolSpec(name, description, schema, closing, roomy=(*roomy,), rare=rare)
        parse = partial(replies.validate, arguments)
        return cls(
            spec,
            effect,
            run,
            parse,
            sensitive=sensitive,
            forgiving=forgiving,
            shape=arguments,
            usable=usable,
        )

    @cached_property
    def brief_spec(self) -> ToolSpec:
        """Only a schema of Society's own is shortened."""
        return self.spec.brief if self.shape else self.spec

    def is_usable(self, draft: Draft) -> bool:
        return self.usable is None or bool(self.usable(draft))

    def choosing(self, argument: str, choices: Sequence[str]) -> "Tool":
        """The same tool, with only the choices that are valid now listed for one argument."""
        return self.narrowed(**{argument: shapes.one_of(choices)})

    def without(self, argument: str) -> "Tool":
        """The same tool, offered without an optional argument. It accepts what it did."""
        properties = {k: v for k, v in self.spec.parameters["properties"].items() if k != argument}
        parameters = {**self.spec.parameters, "properties": properties}
        return replace(self, spec=replace(self.spec, parameters=parameters))

    def narrowed(self, **schemas: Schema) -> "Tool":
        """The same tool, offered with these schemas for some arguments. It accepts what it did."""
        properties = {**self.spec.parameters["properties"], **schemas}
        parameters = {**self.spec.parameters, "properties": properties}
        return replace(self, spec=replace(self.spec, parameters=parameters))


class Step(NamedTuple):
    """A call whose arguments its tool has accepted."""

    call: ToolCall
    tool: Tool
    arguments: Any
    losses: Sequence[str] = ()
    """A sentence for each thing that the model wrote and the arguments lack."""
