"""The `[approvals]` table."""

from typing import Annotated

from pydantic import AfterValidator

from actors.time import DAY
from habitat.records import documents
from habitat.settings.models import Word
from habitat.settings.table import OneOrMany, Setting, Span, Table


def self_file(typed: str) -> str:
    """The path of a file of the self, with or without its ending, in any letter case."""
    if (path := f"{typed.strip().upper().removesuffix('.MD')}.md") not in documents.SELF:
        raise ValueError("is not a file of the self. Choose from: SOUL, IDENTITY, POLICY.")
    return path


SelfFiles = Annotated[tuple[Annotated[str, AfterValidator(self_file)], ...], OneOrMany]


class ApprovalsConfig(Table):
    tools: Annotated[tuple[Word, ...], OneOrMany] = ()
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


APPROVALS = Setting[ApprovalsConfig](
    "approvals", ApprovalsConfig, meaning="What needs your yes.", page="governance"
)
