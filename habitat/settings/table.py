"""The base of every table in society.toml, and the types of their values."""

from dataclasses import dataclass
from enum import Flag, auto
from typing import Annotated, Any, ClassVar, Generic, Self, TypeGuard, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from habitat.settings import values

T = TypeVar("T")


class Scope(Flag):
    """Where in society.toml a setting may stand."""

    SOCIETY = auto()
    AGENT = auto()
    INHERITED = SOCIETY | AGENT
    """Every agent takes the society's table, and may override it key by key."""


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    """A key that a feature adds to society.toml. Read it as `agent.settings[SETTING]`."""

    key: str
    shape: Any
    """A Table, or any type that pydantic can check."""
    scope: Scope = Scope.INHERITED
    default: Any = ...
    """By default what `shape()` gives."""
    meaning: str = ""
    """What it is for, as the reference says it."""
    page: str = ""
    """The page of the manual that explains it, without `.md`."""


class Table(BaseModel):
    """A table of society.toml. A validator's message continues the sentence `key = value …`."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
    names_models: ClassVar[bool] = True
    """Whether a `model` key in it names one of the society's models."""

    def __getitem__(self, setting: Setting[T]) -> T:
        value: T = getattr(self, setting.key)
        return value

    def overlaid(self, other: "Table") -> Self:
        """This table with the keys that `other` names changed, and its subtables likewise."""
        changes = {}
        for key in other.model_fields_set & type(self).model_fields.keys():
            mine, theirs = getattr(self, key), getattr(other, key)
            changes[key] = mine.overlaid(theirs) if isinstance(mine, Table) else theirs
        return self.model_copy(update=changes) if changes else self


def _not_zero(duration: int) -> int:
    if duration == 0:
        raise ValueError("must be longer than zero.")
    return duration


def is_reference(value: object) -> TypeGuard[str]:
    """Whether it names something in a file or module, as "mine.py:Lake" and "mine:Lake" do."""
    return isinstance(value, str) and ":" in value


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_lowered)
"""For a choice of words: `Annotated[Literal["real", "virtual"], AnyCase]`."""

NameOrReference = BeforeValidator(lambda v: v.strip() if is_reference(v) else _lowered(v))
"""For a built-in name in any letter case, or a plugin's class."""

Money = Annotated[int, BeforeValidator(values.micro_usd)]
Delay = Annotated[int, BeforeValidator(values.duration)]
Span = Annotated[Delay, AfterValidator(_not_zero)]
Count = Annotated[int, Field(ge=1, le=10_000_000)]
OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
