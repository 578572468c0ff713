"""Where each agent stands: alive or dead, paused or not, and when it next wakes."""

from typing import NamedTuple

from actors.time import Duration, Instant
from habitat.store.db import Db
from habitat.store.state import Slot


class Life(NamedTuple):
    born: Instant | None = None
    died: Instant | None = None
    paused: bool = False
    """By the operator."""
    retired: bool = False
    """It is no longer in society.toml. All that it had is kept, should it come back."""
    starving: int | None = None
    """What its smallest wake would cost, while it cannot pay that."""
    moved: str | None = None
    """Where it has gone, if it left in a pod. It then counts as dead here, and for good."""
    lease: Instant | None = None
    """While a peer keeps its pod: until when it is sure not to have been revived there."""
    held: bool = False
    """Its lease ran out, and it waits for the keeper's word."""


class Rhythm(NamedTuple):
    next_wake: Instant = 0
    interval: Duration = 0
    trigger: str = "birth"
    """What the next wake will be put down to, unless something urgent comes first."""
    last_wake: Instant | None = None
    last_cost: int = 0
    wakes: int = 0
    """Those that finished."""
    failures: int = 0
    """In a row."""
    squeeze: int = 0
    """How often its prompt has been halved because a provider could not take it."""
    thrift: int = 0
    """How often it is being halved to save money."""


class Blocked(NamedTuple):
    """Paused by a cap or an outage."""

    why: str
    until: Instant | None


ROSTER = Slot[tuple[str, ...]]("roster", tuple[str, ...], ())
"""Everyone ever born, in order."""
LIFE = Slot[Life]("life", Life, Life())
RHYTHM = Slot[Rhythm]("rhythm", Rhythm, Rhythm())
BLOCKED = Slot[Blocked | None]("blocked", Blocked | None, None)


def is_alive(db: Db, agent: str) -> bool:
    life = LIFE.get(db, agent)
    return life.born is not None and life.died is None
