"""The base of every table in society.toml, and the types of their values."""

from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from habitat.settings import values


class Table(BaseModel):
    """A validator's message continues the sentence `key = value …`."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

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


AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
"""For a choice of words: `Annotated[Literal["real", "virtual"], AnyCase]`."""

Money = Annotated[int, BeforeValidator(values.micro_usd)]
Delay = Annotated[int, BeforeValidator(values.duration)]
Span = Annotated[Delay, AfterValidator(_not_zero)]
Count = Annotated[int, Field(ge=1, le=10_000_000)]
