"""How a feature takes part in a fork, a restore or an agent's move, through `Feature.provides`."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from actors.time import Instant
from habitat.agent.context import Society
from habitat.settings.load import Config
from habitat.settings.schema import AgentConfig
from habitat.store.db import Db, Txn


class AtRest(NamedTuple):
    """Opens a test of whether a history can be cut at a transaction and time, in rising order."""

    open: Callable[[Db, Path, Config], AbstractContextManager[Callable[[int, Instant], bool]]]


class BeforeFork(NamedTuple):
    """Given a fork's config, the original's folder and the fork's, may raise BadInput."""

    check: Callable[[Config, Path, Path], None]


class InPastFork(NamedTuple):
    """In a fork that lacks some of the history, writes the operator's files as the store has them.

    It is given the fork's store, config and folder. What it writes is not copied from the original.
    """

    write: Callable[[Db, Config, Path], None]


class InUnconnectedFork(NamedTuple):
    """Yields the kind and payload of each input to apply in a fork that connects to nobody."""

    inputs: Callable[[Db], Iterable[tuple[str, Mapping[str, object]]]]


class ActsOutside(NamedTuple):
    """Tells which acts reach beyond the home, so that a copy of it does not repeat them unasked."""

    posts: Callable[[Config], bool] = lambda _: False
    has_tools: Callable[[AgentConfig], bool] = lambda _: False


class PaymentInput(NamedTuple):
    """A kind of input that a restore applies again, as its sender will not repeat it."""

    kind: str


class AfterRestore(NamedTuple):
    """Changes a home that has just been unpacked, and yields what to tell the operator."""

    run: Callable[[Society], Iterable[str]]


class BeforeDeparture(NamedTuple):
    """Given an agent's name and the source of the order, settles its affairs before it leaves."""

    run: Callable[[Txn, str, str], object]
