"""The `[memory]` table, which an agent may override."""

from typing import Annotated

from pydantic import Field, StringConstraints

from actors.time import DAY
from habitat.settings.models import Word
from habitat.settings.table import Delay, Setting, Span, Table

LARGEST_BATCH = 100
Prefix = Annotated[str, StringConstraints(max_length=500)]


class MemoryConfig(Table):
    enabled: bool = True
    """False leaves no section, tool or call."""
    keeper: bool = True
    """False leaves the raw entries and their recall, with no model call by day or night."""
    peers: bool = True
    """Whether recall and the keeper cover what the agent has read in peers' journals."""
    model: Word | None = None
    """The model of the keeper and of the night's work. By default the agent's."""
    batch: Annotated[int, Field(ge=1, le=LARGEST_BATCH)] = 30
    """The keeper runs when this many entries wait, and at dawn unless they are a few idle words."""
    wait: Delay = 2 * DAY
    """How long an entry waits for a batch to fill."""
    prompt_tokens: Annotated[int, Field(ge=0, le=100_000)] | None = None
    """The ceiling of the prompt's memory section. By default a twentieth of the prompt, or a sixth
    when the operator or an outsider has just written."""
    retest_after: Span = 7 * DAY
    """How long a "cannot" may go untested."""
    embedder: Word = "local"
    """Or "none", a hub repository, a folder, or the name of a [models.NAME] table."""
    query_prefix: Prefix = ""
    """Put before each query, for an embedder that wants it, such as E5's "query: "."""
    text_prefix: Prefix = ""
    """Put before each memory, such as E5's "passage: "."""


MEMORY = Setting[MemoryConfig](
    "memory", MemoryConfig, meaning="The graph and recall.", page="memory"
)
