"""The `[approvals]` and `[developer]` tables, which an agent may override, and `[doctrine]`."""

from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from actors.time import DAY
from habitat import documents
from society.config.models import Word
from society.config.table import Span, Table


def self_file(typed: str) -> str:
    """The path of a file of the self, with or without its ending, in any letter case."""
    if (path := f"{typed.strip().upper().removesuffix('.MD')}.md") not in documents.SELF:
        raise ValueError("is not a file of the self. Choose from: SOUL, IDENTITY, POLICY.")
    return path


_OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
SelfFiles = Annotated[tuple[Annotated[str, AfterValidator(self_file)], ...], _OneOrMany]


class ApprovalsConfig(Table):
    tools: Annotated[tuple[Word, ...], _OneOrMany] = ()
    files: SelfFiles = ()
    locked: SelfFiles = ()
    requests: bool | None = None
    """None leaves the tool out for small models, which would pick it at random."""
    expire: Span = 7 * DAY


class DoctrineConfig(Table):
    curator: Word | None = None
    quorum: Annotated[int, Field(ge=1)] | None = None
    """None leaves every decision to the operator."""
    every: Span = DAY
    max_rules: Annotated[int, Field(ge=1, le=100)] = 12
    model: Word | None = None

    @model_validator(mode="after")
    def _has_a_curator(self) -> Self:
        if self.quorum is not None and self.curator is None:
            raise ValueError('has a quorum, but nobody to propose rules. Add curator = "NAME".')
        return self


class DeveloperConfig(Table):
    enabled: bool = True
    """It serves only agents that may run scripts."""
    attempts: Annotated[int, Field(ge=1, le=10)] = 3
    model: Word | None = None
