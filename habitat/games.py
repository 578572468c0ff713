"""What the kernel needs to know of a game: a world that calls its players to take turns."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from actors.time import Instant
from habitat.agent.context import Agent
from habitat.feature import features_of
from habitat.store.db import Db


class Heard(NamedTuple):
    time: Instant
    speaker: str | None
    """None for the world's own voice."""
    text: str


class Game(NamedTuple):
    """A feature provides it."""

    is_played_by: Callable[[Agent], bool]
    heard: Callable[[Db, int], Heard | None]
    """Looks up the source `world:N`. None if that was not told or said in a game."""


def games_of(agent: Agent) -> Sequence[Game]:
    return features_of(agent.society).provided(Game)


def is_a_player(agent: Agent) -> bool:
    return any(game.is_played_by(agent) for game in games_of(agent))


def has_no_say_in_its_sleep(agent: Agent) -> bool:
    shortest, longest = agent.settings.heartbeat_bounds
    return shortest == longest and is_a_player(agent)
