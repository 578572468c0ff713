"""The `[doctrine]` table."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from actors.time import DAY
from habitat.settings.models import Word
from habitat.settings.table import Scope, Setting, Span, Table


class DoctrineConfig(Table):
    curator: Word | None = None
    """The agent that proposes rules. Without one, nothing is proposed."""
    quorum: Annotated[int, Field(ge=1)] | None = None
    """How many votes ratify a proposal. Without it, only the operator does."""
    every: Span = DAY
    """The time between rounds. A round makes no call if three proposals wait, or if fewer than two
    agents have written."""
    max_rules: Annotated[int, Field(ge=1, le=100)] = 12
    """Nothing is added beyond this."""
    model: Word | None = None
    """The model that proposes. By default the curator's."""

    @model_validator(mode="after")
    def _has_a_curator(self) -> Self:
        if self.quorum is not None and self.curator is None:
            raise ValueError('has a quorum, but nobody to propose rules. Add curator = "NAME".')
        return self


DOCTRINE = Setting[DoctrineConfig](
    "doctrine", DoctrineConfig, Scope.SOCIETY, meaning="Shared rules.", page="governance"
)
