"""The `[memory]` table, which an agent may override."""

from typing import Annotated

from pydantic import Field, StringConstraints

from actors.time import DAY, HOUR
from society.config.models import Word
from society.config.table import Delay, Span, Table

Prefix = Annotated[str, StringConstraints(max_length=500)]


class MemoryConfig(Table):
    enabled: bool = True
    keeper: bool = True
    """False leaves the raw entries and their recall, with no model call by day or night."""
    model: Word | None = None
    batch: Annotated[int, Field(ge=1, le=100)] = 12
    wait: Delay = 12 * HOUR
    """How long an entry waits for a batch to fill."""
    prompt_tokens: Annotated[int, Field(ge=0, le=100_000)] | None = None
    """By default a twentieth of the prompt, or a sixth when the agent has been asked something."""
    retest_after: Span = 7 * DAY
    embedder: Word = "local"
    """Or "none", a hub repository, a folder, or the name of a [models.NAME] table."""
    query_prefix: Prefix = ""
    text_prefix: Prefix = ""
