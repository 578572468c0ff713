"""What the developer needs from the feature that runs scripts."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, NamedTuple

from habitat.agent.context import Agent
from habitat.feature import features_of

if TYPE_CHECKING:
    from habitat.sandbox.script import Runner


class TestBench(NamedTuple):
    is_enabled: Callable[[Agent], bool]
    """Whether the agent's settings allow scripts."""
    is_granted: Callable[[Agent], bool]
    """Whether it can run one now."""
    runner: Callable[[Agent], AbstractAsyncContextManager["Runner"]]
    """Waits for a free sandbox."""
    world_help: Callable[[Agent], str]
    """How a script reaches the agent's world. Empty if it has none."""


def bench_of(agent: Agent) -> TestBench:
    [bench] = features_of(agent.society).provided(TestBench)
    return bench
