"""What a home holds on disk, and what a fork, a backup and a restore do with each part.

The kernel's parts are listed here. A feature declares its own in `Feature.paths`. A name that
nobody declares is the operator's, and has the defaults.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from habitat import locks, prompts
from habitat.records import documents
from habitat.settings import load
from habitat.store.db import DATA_FILES, STORE_FILES


class Forked(IntEnum):
    """Which forks copy a path, from the fewest to the most."""

    NEVER = 0
    WITH_KEYS = 1
    """Only those that are asked to take the original's private keys."""
    FROM_AN_IDLE_HOME = 2
    """A running daemon's file may be ahead of the store, so any other fork writes its own."""
    WITH_ALL_HISTORY = 3
    """The store has its versions, so a fork of the past writes the version of that time."""
    UNLESS_FORGETTING = 4
    ALWAYS = 5
    """It holds no prose, so it cannot mention a topic that is to be forgotten."""


class HomePath(NamedTuple):
    """A file or folder at the top of a home."""

    name: str
    forked: Forked = Forked.UNLESS_FORGETTING
    backed_up: bool = True
    follows_history: bool = False
    """Whether a restore moves it aside even if the backup has none."""
    agents_write: bool = False
    """Whether agents choose what is in it. No code in it is ever run."""
    of_a_process: bool = False
    """Whether it means nothing once its process has ended."""


def from_the_store(name: str, *, agents_write: bool = True) -> HomePath:
    """Declare a readable copy of what is in the store."""
    return HomePath(name, Forked.FROM_AN_IDLE_HOME, follows_history=True, agents_write=agents_write)


def local(name: str, *, follows_history: bool = False, of_a_process: bool = False) -> HomePath:
    """Declare a path that no fork or backup copies as it lies."""
    return HomePath(
        name,
        Forked.NEVER,
        backed_up=False,
        follows_history=follows_history,
        of_a_process=of_a_process,
    )


KERNEL = (
    *(
        local(name, follows_history=True, of_a_process=name not in DATA_FILES)
        for name in STORE_FILES
    ),
    local(locks.FILE_NAME, of_a_process=True),
    local(locks.PRIORITY_FILE_NAME, of_a_process=True),
    HomePath(load.FILE_NAME, Forked.WITH_ALL_HISTORY),
    HomePath(prompts.FOLDER, Forked.WITH_ALL_HISTORY, follows_history=True),
    from_the_store("agents"),
    from_the_store("digests"),
    from_the_store(documents.DOCTRINE, agents_write=False),
    HomePath(".git", backed_up=False),
)


class Layout(dict[str, HomePath]):
    """Each declared path by its name. Any other name has the defaults."""

    def __missing__(self, name: str) -> HomePath:
        return HomePath(name)

    def names(self, where: Callable[[HomePath], bool]) -> set[str]:
        return {name for name, path in self.items() if where(path)}
