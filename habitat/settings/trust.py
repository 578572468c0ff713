"""The `[trust]` table, which an agent may override."""

from enum import StrEnum
from typing import Annotated

from pydantic import BeforeValidator, Field

from habitat.settings.models import Word
from habitat.settings.table import OneOrMany, Table


class Level(StrEnum):
    """From the lowest up."""

    BLOCKED = "blocked"
    SUSPECT = "suspect"
    STRANGER = "stranger"
    KNOWN = "known"
    TRUSTED = "trusted"

    def is_above(self, other: "Level") -> bool:
        return list(Level).index(self) > list(Level).index(other)


def level(typed: object) -> Level:
    try:
        return Level(str(typed).strip().lower())
    except ValueError:
        raise ValueError(f"is not a level of trust. Choose from: {', '.join(Level)}.") from None


class MeetingPlace(Table):
    """A named table, such as `[channels.NAME]`, for a place where agents meet strangers."""

    trust: Annotated[Level, BeforeValidator(level)] | None = None
    """The level at which a new contact in this channel starts."""


class TrustConfig(Table):
    guard: bool = True
    """False lets a wake that has read strangers do anything: a control arm, and unsafe."""
    strict: bool = True
    """False trusts a journal entry unless it quotes a stranger: a control arm, and unsafe."""
    harmless: Annotated[tuple[Word, ...], OneOrMany] = ()
    """The outside tools that a wake which has read strangers may use unasked: `mail.search`, or
    `pond` for all of a server's."""
    sensitive: Annotated[tuple[Word, ...], OneOrMany] = ()
    """More tools that such a wake may not use unasked, named as in `approvals.tools`."""
    levels: dict[Word, Annotated[Level, BeforeValidator(level)]] = Field(default_factory=dict)
    """The level that a contact starts at, by its name (`"discord:42"`) or its kind (`feed`)."""
