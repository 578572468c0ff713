"""Answers about an agent that follow from its settings, and so need not be found at every wake."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from habitat.agent.context import Agent
from habitat.store.db import Cache

T = TypeVar("T")


class BySettings(Generic[T]):
    """A function of an agent that goes only by its settings, its engine and the config.

    It is called again once one of those has changed.
    """

    def __init__(self, find: Callable[[Agent], T]) -> None:
        self._find = find
        self._answers = Cache[dict[str, tuple[Any, Any, Any, T]]](lambda _: {})

    def __call__(self, agent: Agent) -> T:
        answers = self._answers.of(agent.store)
        settings, engine, config = agent.settings, agent.engine(), agent.society.config
        last = answers.get(agent.name)
        if not (last and last[0] is settings and last[1] is engine and last[2] is config):
            last = answers[agent.name] = settings, engine, config, self._find(agent)
        return last[3]
