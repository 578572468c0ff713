"""The `[world]` table, and the `[play]` table, which an agent may override."""

from typing import Any

from pydantic import Field

from actors.time import HOUR, MINUTE
from habitat.settings.models import Word
from habitat.settings.table import Delay, Scope, Setting, Span, Table

NO_WORLD = "none"


class WorldConfig(Table):
    shared: bool = True
    """False gives each agent a copy of its own. A shared island holds 32."""
    scene: Word | None = None
    """A file, named from the home, that replaces the island's terrain or the valley's map."""
    options: dict[str, Any] = Field(default_factory=dict)
    """The world's own settings. The valley takes any of its rules, such as `abundance`."""


class PlayConfig(Table):
    enabled: bool = False
    """Whether the agent plays without a pause, in place of waking and sleeping."""
    period: Span = HOUR
    """From one reset to the next."""
    warning: Delay = 5 * MINUTE
    """How long before a reset the agent is told; "0s" for never."""


WORLD = Setting[WorldConfig](
    "world", WorldConfig, Scope.SOCIETY, meaning="The world's own settings.", page="island"
)
PLAY = Setting[PlayConfig]("play", PlayConfig, meaning="Life with no task.", page="island")
