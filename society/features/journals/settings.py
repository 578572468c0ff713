"""The `[journals]` table, which an agent may override."""

from typing import Annotated, Literal

from habitat.settings.table import AnyCase
from society import ext


class JournalsConfig(ext.Table):
    reread: bool = True
    """Whether the agent can reread, search and cite the journals in its `reads`."""
    fee: ext.Money = 0
    """Dollars for each use of `read_journal`, on top of the tokens that it reads."""
    choose: Annotated[Literal["relevant", "latest"], AnyCase] = "relevant"
    """Which of its peers' new entries a wake shows when there are too many."""


JOURNALS = ext.Setting[JournalsConfig](
    "journals", JournalsConfig, meaning="Reading peers' journals.", page="conversations"
)
