"""The `[learning]` table, which an agent may override."""

from typing import Annotated

from pydantic import Field

from actors.time import DAY
from society.config.models import Word
from society.config.table import Span, Table


class LearningConfig(Table):
    enabled: bool = True
    """False switches off all that follows."""
    experience: bool = True
    policy: bool = True
    insight: bool = True
    metacognition: bool = True
    affordance: bool = True
    homeostat: bool = True
    model: Word | None = None
    batch: Annotated[int, Field(ge=2, le=100)] = 16
    """Wakes to each call of the critic. The other processes pace themselves by it too."""
    recurrence: Annotated[int, Field(ge=2, le=100)] = 3
    """In how many episodes a lesson must come up before it is proposed."""
    policy_characters: Annotated[int, Field(ge=100, le=6_000)] = 1_200
    retire_after: Span = 21 * DAY
    insight_every: Span = 7 * DAY
