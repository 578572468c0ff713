"""A wake in progress: what it has been shown, and what it will write if it finishes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from actors.time import Duration
from habitat.agent.context import Agent
from habitat.agent.exposure import Exposure
from habitat.agent.shown import Shown, ShownLine
from habitat.money.meter import CallAccount
from habitat.records import documents
from habitat.sources import OPERATOR
from habitat.store.db import Txn

T = TypeVar("T")


class Ending(NamedTuple):
    journal: str
    interval: Duration | None = None
    """The standing interval from now on."""
    once: Duration | None = None
    """The length of this one sleep, if it is not the interval."""


class Performed(NamedTuple):
    """What came of an immediate call."""

    result: str
    failed: bool
    files: dict[str, str | None]
    """The new versions that it staged."""


@dataclass(eq=False)
class Draft:
    agent: Agent
    id: int
    trigger: str
    account: CallAccount
    call: int = 0
    """The model call whose tools are running."""
    answered: list[int] = field(default_factory=list)
    """The model calls whose replies it has acted on."""
    called: set[str] = field(default_factory=set)
    """The names of the tools that it has called."""
    performed: dict[str, Performed] = field(default_factory=dict)
    """By model call and tool call."""
    facts: dict[str, Any] = field(default_factory=dict)
    """The facts behind each section so far. Only `gather` writes them; read them with `shown`."""
    lines: list[ShownLine] = field(default_factory=list)
    """Those of the sections so far, before the prompt is fitted."""
    sources: list[str] = field(default_factory=list)
    """What it has been shown for the first time."""
    effects: list[Callable[[Txn], object]] = field(default_factory=list)
    """Committed with the journal entry, all or nothing."""
    speech: list[Callable[[Txn], object]] = field(default_factory=list)
    """The effects that send a note or a post, which the agent may yet take back."""
    records: list[Callable[[Txn, bool], object]] = field(default_factory=list)
    """Written however the wake ends, and told whether it finished."""
    files: dict[str, str | None] = field(default_factory=dict)
    goals: dict[str, bool] = field(default_factory=dict)
    """Whether each goal that it has touched is open, by folded title."""
    promised_micro_usd: int = 0
    pages: list[list[str]] = field(default_factory=list)
    """The long results so far."""
    failures: list[tuple[str, str]] = field(default_factory=list)
    """Of tools, that are not in the store yet."""
    kept: dict[str, Any] = field(default_factory=dict)
    """The arguments of a closing call that waits for the model to see the other results."""
    ending: Ending | None = None
    states: dict[object, Any] = field(default_factory=dict)
    """What `state` has made, by class."""

    def __post_init__(self) -> None:
        self.settings = self.agent.settings
        """As they were when it began."""
        self.began = self.agent.clock.now()
        self.engine = self.account.engine
        self.exposure = Exposure(self.agent, self.id, self.trigger)

    @property
    def call_source(self) -> str:
        """What an outside mind writes rests on its wake, and not on any one call."""
        return f"call:{self.call}" if self.call else f"wake:{self.id}"

    def state(self, kind: Callable[[], T], make: Callable[[], T] | None = None) -> T:
        """Return this wake's one instance of a class. It is made when first asked for."""
        if kind not in self.states:
            self.states[kind] = (make or kind)()
        state: T = self.states[kind]
        return state

    def shown(self, key: Shown[T]) -> T:
        """Return the facts behind a section of this wake's prompt."""
        facts: T = self.facts.get(key.section, key.absent)
        return facts

    def say(self, effect: Callable[[Txn], object]) -> None:
        """Stage a note or a post."""
        self.effects.append(effect)
        self.speech.append(effect)

    def read(self, path: str) -> str | None:
        """A document, as this wake has left it so far."""
        if path in self.files:
            return self.files[path]
        return documents.read(self.agent.store, self.agent.name, path)

    def behind(self, path: str) -> list[str]:
        """What distrust may follow from a document. What this wake wrote is its own concern."""
        if not self.exposure.is_possible or path in self.files:
            return []
        version = documents.latest(self.agent.store, self.agent.name, path)
        return [] if version is None else [f"document:{version.id}"]

    def write(self, path: str, text: str | None, sources: Sequence[str] = ()) -> None:
        """Stage a new version. If the operator edits the file meanwhile, theirs ends on top."""
        name, source = self.agent.name, self.call_source
        wake = "coalesce((SELECT wake FROM calls WHERE id = ?), ?)"  # It may be one cut off.
        select = f"SELECT txn FROM wakes WHERE id = {wake}"
        seen = self.agent.store.value(select, self.call, self.id)
        self.files[path] = text

        def write(txn: Txn) -> None:
            edit = documents.written_since(txn, name, path, seen, OPERATOR)
            documents.write(txn, name, path, text, name, [source, *sources])
            if edit is not None:
                documents.write(txn, name, path, edit.text, OPERATOR, [f"document:{edit.id}"])

        self.effects.append(write)
