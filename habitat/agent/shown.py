"""Typed keys to the facts behind a wake's sections. Read one with `draft.shown(KEY)`."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from actors.time import Instant
from habitat.records.goals import Goal
from habitat.records.journal import Entry
from habitat.records.percepts import Percept

T = TypeVar("T")


class Shown(NamedTuple, Generic[T]):
    """A section's name, with the type of its `Content.facts`."""

    section: str
    absent: T
    """The value when the section showed nothing, or has not been gathered yet."""


class ShownLine(Protocol):
    """What a later section may read of an earlier one's `Line`."""

    text: str
    quoted: str | None
    time: Instant
    sources: Sequence[str]
    origin: str
    rests_on: Sequence[str]
    tokens: int


SOUL = Shown[str]("soul", "")
CARRY_FORWARD = Shown[str]("carry-forward", "")
GOALS = Shown[Sequence[Goal]]("goals", ())
JOURNAL = Shown[Sequence[Entry]]("journal", ())
PEERS = Shown[Sequence[Entry]]("peers", ())
PEER_NOTES = Shown[Sequence[Percept]]("notes", ())
OPERATOR_NOTES = Shown[Sequence[Percept]]("operator", ())
QUEUED = Shown[Sequence[Percept]]("queued", ())
