"""How another feature takes part in a fork or a restore, through `Feature.provides`."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from habitat.agent.context import Society
from habitat.store.db import Db


class AfterRestore(NamedTuple):
    """Changes a home that has just been unpacked, and yields what to tell the operator."""

    run: Callable[[Society], Iterable[str]]


class InUnconnectedFork(NamedTuple):
    """Yields the kind and payload of each input to apply in a fork that connects to nobody."""

    inputs: Callable[[Db], Iterable[tuple[str, Mapping[str, object]]]]
