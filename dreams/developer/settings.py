"""The `[developer]` table."""

from typing import Annotated

from pydantic import Field

from habitat.settings.models import Word
from habitat.settings.table import Setting, Table


class DeveloperConfig(Table):
    enabled: bool = True
    """Whether the agent may wish for skills. It serves only agents that may run scripts."""
    attempts: Annotated[int, Field(ge=1, le=10)] = 3
    """How often it tries to pass its own tests."""
    model: Word | None = None
    """The model that writes skills. By default the agent's."""


DEVELOPER = Setting[DeveloperConfig](
    "developer", DeveloperConfig, meaning="Skills written on a wish.", page="governance"
)
