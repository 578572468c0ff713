"""The `[approvals]` and `[developer]` tables, which an agent may override, and `[doctrine]`."""

from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from actors.time import DAY
from habitat.records import documents
from habitat.settings.models import Word
from habitat.settings.table import Span, Table


def self_file(typed: str) -> str:
    """The path of a file of the self, with or without its ending, in any letter case."""
    if (path := f"{typed.strip().upper().removesuffix('.MD')}.md") not in documents.SELF:
        raise ValueError("is not a file of the self. Choose from: SOUL, IDENTITY, POLICY.")
    return path


_OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
SelfFiles = Annotated[tuple[Annotated[str, AfterValidator(self_file)], ...], _OneOrMany]


class ApprovalsConfig(Table):
    tools: Annotated[tuple[Word, ...], _OneOrMany] = ()
    """Tools whose calls need a yes. `*` is a wildcard. `mail` is every tool of that MCP server, and
    `mail.send` one. `rewrite_self` or `adopt` stands for all three files."""
    files: SelfFiles = ()
    """Of SOUL, IDENTITY and POLICY, those whose edits need a yes."""
    locked: SelfFiles = ()
    """Those that the agent cannot change. You still can. A lock outranks a grant."""
    requests: bool | None = None
    """Whether the agent has the `request` tool; false also stops its developer's requests. By
    default on, except for small models, which would pick it at random."""
    expire: Span = 7 * DAY
    """How long an item waits in the inbox, on the society's clock."""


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


class DeveloperConfig(Table):
    enabled: bool = True
    """Whether the agent may wish for skills. It serves only agents that may run scripts."""
    attempts: Annotated[int, Field(ge=1, le=10)] = 3
    """How often it tries to pass its own tests."""
    model: Word | None = None
    """The model that writes skills. By default the agent's."""
