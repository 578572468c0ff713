"""A capability is all that one feature adds to a society. society/builtin.py lists them."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from actors.actor import Actor, Child
from habitat.agent.context import Agent, Society
from habitat.agent.draft import Draft
from habitat.agent.section import Section
from habitat.agent.support import Support
from habitat.agent.tool import Result, Step, Tool
from habitat.settings.load import Config
from habitat.store.db import Txn
from habitat.store.inputs import Input

InputHandler = Callable[[Txn, Society, Input], str]
"""Applies an input and says what it did, or refuses it with BadInput."""


class Finding(NamedTuple):
    """One line of `society doctor`."""

    level: Literal["ok", "warning", "error"]
    subject: str
    text: str
    """Unless all is well, it says how to mend it."""


@dataclass(frozen=True)
class Capability:
    concerns: Callable[[Agent], bool] = lambda _: True
    """If not, the agent's wakes pass over its sections, tools and guard. It may go by the config
    and the agent's settings alone, as it is only asked again when they change."""
    sections: Sequence[Section] = ()
    tools: Callable[[Agent], Iterable[Tool]] = lambda _: ()
    """Those that the agent has now. Asked at every wake."""
    steady_tools: bool = False
    """Unless the model is small, they go by the config and the agent's settings alone. So they are
    asked for again only when those change."""
    guard: Callable[[Draft, Step], Awaitable[Result | None]] | None = None
    """Sees each tool call before it runs. A result stands in for the call, which does not run."""
    support: Sequence[type[Support]] = ()
    """Each agent gets one actor of each."""
    mind: Callable[[Agent], Callable[[Agent], Actor] | None] = lambda _: None
    """How to make the agent's mind, if not as the usual one."""
    hosts: Callable[[Society], Iterable[Child]] = lambda _: ()
    service: Callable[[Society], AbstractAsyncContextManager[object]] | None = None
    """Open while the daemon runs. `Society.service` finds what it yields by its type."""
    inputs: Mapping[str, InputHandler] = field(default_factory=dict)
    validate: Callable[[Config], Iterable[str]] = lambda _: ()
    """Problems that keep a config from running, each in the form `key = value …`."""
    diagnose: Callable[[Path, Config, Mapping[str, str]], Iterable[Finding]] = lambda *_: ()
    """Given the home, its config and its secrets. It spends nothing."""
