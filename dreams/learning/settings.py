"""The `[learning]` table, which an agent may override."""

from typing import Annotated

from pydantic import Field

from actors.time import DAY
from habitat.settings.models import Word
from habitat.settings.table import Delay, Setting, Span, Table


class LearningConfig(Table):
    enabled: bool = True
    """False switches off all that follows, and the limit on POLICY."""
    experience: bool = True
    """Whether a critic cuts wakes into episodes and appraises them."""
    policy: bool = True
    """Whether lessons that recur become suggestions for POLICY. It needs `experience`."""
    insight: bool = True
    """Whether edits of SOUL and IDENTITY are suggested."""
    metacognition: bool = True
    """Whether the agent is told of its ruts."""
    affordance: bool = True
    """Whether the agent is offered what it has never tried."""
    homeostat: bool = True
    """Whether the agent feels its four drives."""
    model: Word | None = None
    """The model of these processes. By default the agent's."""
    batch: Annotated[int, Field(ge=2, le=100)] = 16
    """The fewest wakes to a call of the critic. The other processes pace themselves by it too."""
    wait: Delay = 2 * DAY
    """The longest time between the critic's calls, for an agent that seldom acts."""
    recurrence: Annotated[int, Field(ge=2, le=100)] = 3
    """In how many episodes a lesson must come up before it is proposed."""
    policy_characters: Annotated[int, Field(ge=100, le=6_000)] = 1_200
    """The size that POLICY is kept to."""
    retire_after: Span = 21 * DAY
    """How long a rule may go unused before its retirement is suggested."""
    insight_every: Span = 7 * DAY
    """The time between rounds of insight."""


LEARNING = Setting[LearningConfig](
    "learning", LearningConfig, meaning="Policy, insight, ruts and drives.", page="learning"
)
