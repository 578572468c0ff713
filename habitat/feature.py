"""A Feature declares all that one feature adds to a society."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, TypeVar

from actors.actor import Actor, Child
from habitat.agent.context import MIND, Agent, Society
from habitat.agent.draft import Draft
from habitat.agent.job import Job
from habitat.agent.section import Section
from habitat.agent.support import Support
from habitat.agent.tool import Result, Step, Tool
from habitat.errors import BadInput
from habitat.files.layout import KERNEL, HomePath, Layout, from_the_store
from habitat.model.baseline import Baseline
from habitat.settings.load import Config
from habitat.settings.schema import AgentConfig, Schema, schema_with
from habitat.settings.table import Setting
from habitat.signatures import check_function
from habitat.store.db import Db, Txn
from habitat.store.inputs import Input
from habitat.store.sql_table import Cursor, SqlTable
from habitat.store.table_spec import TableSpec

T = TypeVar("T")

InputHandler = Callable[[Txn, Society, Input], str]
"""Applies an input and says what it did, or refuses it with BadInput."""


class Finding(NamedTuple):
    """One line of `society doctor`."""

    level: Literal["ok", "warning", "error"]
    subject: str
    text: str
    """Unless all is well, it says how to mend it."""


class Folder(NamedTuple):
    """A folder of the home that is written from the store, so a copy of the home can remake it."""

    name: str
    write: Callable[[Society, bool], None]
    """Runs after commits. Its second argument is true at the start, when all is to be repaired."""
    verify: Callable[[Db, Path], Iterable[str]] = lambda *_: ()
    """Yields how the home's files differ from the store."""


@dataclass(frozen=True, eq=False)
class Feature:
    """A plugin's cannot have `cursors`, `folders`, `paths`, `checks` or a SqlTable."""

    name: str
    requires: Sequence[str] = ()
    """The features that it cannot work without."""
    after: Sequence[str] = ()
    """The features whose sections, tools and guards come before its own, where they are present."""
    settings: Sequence[Setting[Any]] = ()
    tables: Sequence[TableSpec | SqlTable] = ()
    migrations: Sequence[str] = ()
    """SQL scripts that bring a home with an earlier version of its tables up to date. Add to the
    end only. A new table or column needs none, and a home that is new to the feature skips them."""
    cursors: Sequence[Cursor] = ()
    """The slots that go into a pod."""
    folders: Sequence[Folder] = ()
    paths: Sequence[HomePath] = ()
    """Its other files and folders in a home."""
    checks: Sequence[Callable[[Db], Iterable[str]]] = ()
    """Each yields what is wrong with the history, for `society check`."""
    serves: Callable[[Agent], bool] = lambda _: True
    """Whether the agent's wakes have its sections, tools and guard. See `habitat.wake.kit`."""
    sections: Sequence[Section] = ()
    tools: Callable[[Agent], Iterable[Tool]] = lambda _: ()
    """Returns the tools that the agent has now. It is asked at every wake."""
    guard: Callable[[Draft, Step], Awaitable[Result | None]] | None = None
    """Sees each tool call before it runs. A result stands in for the call, which does not run."""
    after_wake: Callable[[Txn, Draft], None] | None = None
    """Runs last in the transaction that stores a finished wake. It saves a job's run."""
    support: Sequence[type[Support]] = ()
    """Each agent gets one actor of each. They are for senses: other work is a job."""
    jobs: Sequence[Job] = ()
    mind: Callable[[Agent], Callable[[Agent], Actor] | None] = lambda _: None
    """How to make the agent's mind, if not as the usual one. A later feature's choice wins."""
    mind_is_outside: Callable[[AgentConfig], bool] = lambda _: False
    """Whether another program thinks for this agent, with neither our model nor our tools."""
    hosts: Callable[[Society], Iterable[Child]] = lambda _: ()
    service: Callable[[Society], AbstractAsyncContextManager[object]] | None = None
    """Open while the daemon runs. `Society.service` finds what it yields by its type."""
    inputs: Mapping[str, InputHandler] = field(default_factory=dict)
    baseline: Baseline = field(default_factory=Baseline)
    """How `rules` uses its tools and answers its requests."""
    validate: Callable[[Config], Iterable[str]] = lambda _: ()
    """Problems that keep a config from running, each in the form `key = value …`."""
    diagnose: Callable[[Path, Config, Mapping[str, str]], Iterable[Finding]] = lambda *_: ()
    """Given the home, its config and its secrets. It spends nothing."""
    on_open: Callable[[Society], None] = lambda _: None
    """Runs when the home has been opened for writing. A plugin's runs where it is loaded."""
    on_start: Callable[[Society], None] = lambda _: None
    """Runs when the config and the files have been taken in, before any agent wakes."""
    provides: Sequence[object] = ()
    """Its parts for another feature, which asks for them by type with `Features.provided`."""
    reruns_in_replay: bool = False
    """Whether a replay runs its immediate tools again, in place of using their recorded results."""
    connects: Callable[[Config], bool] = lambda _: False
    """Whether, with this config, it speaks to or listens for anyone beyond the home.

    If a plugin's does, then in a replay and with `live = false` it has no service or hosts, and
    its immediate tools do not run.
    """
    listens: Callable[[Config], Iterable[tuple[str, str, int]]] = lambda _: ()
    """Yields the port's config key, the host and the port of each server that it would open."""
    spends: Callable[[Config], bool] = lambda _: False
    """Whether, with this config, it may spend real money other than through the agents' models."""

    def __post_init__(self) -> None:
        """Refuse a field of the wrong shape now, while the error can still name its line."""
        for each in fields(self):
            what, value = f"In the feature {self.name!r}, {each.name}", getattr(self, each.name)
            if value is each.default:
                continue
            if each.default == ():
                kind = _LISTS_OF.get(each.name, object)
                if not isinstance(value, list | tuple):
                    raise BadInput(f"{what} must be a list.")
                if wrong := [part for part in value if not isinstance(part, kind)]:
                    raise BadInput(f"{what} cannot hold a {type(wrong[0]).__name__}.")
            elif kind_of_value := _VALUES_OF.get(each.name):
                if not isinstance(value, kind_of_value):
                    raise BadInput(f"{what} must be a {kind_of_value.__name__}.")
            elif each.name == "tools" and isinstance(value, list | tuple | Tool):
                raise BadInput(f"{what} must be a function, such as `lambda agent: [spot]`.")
            else:
                count = _ARGUMENTS.get(each.name, 1)
                check_function(what, value, count, is_async=each.name == "guard")


_LISTS_OF: Mapping[str, Any] = {
    "requires": str,
    "after": str,
    "settings": Setting,
    "tables": TableSpec | SqlTable,
    "migrations": str,
    "sections": Section,
    "support": type,
    "jobs": Job,
}
_VALUES_OF = {"name": str, "inputs": Mapping, "baseline": Baseline, "reruns_in_replay": bool}
_ARGUMENTS = {"guard": 2, "after_wake": 2, "diagnose": 3}


class Features(tuple[Feature, ...]):
    """The features of one society, in the order in which they take part in a wake."""

    @classmethod
    def ordered(cls, features: Sequence[Feature]) -> Self:
        """Return them as listed, except that each follows those that it names in `after`."""
        named = _by_name(features)
        _check_job_names(features)
        placed: dict[str, Feature] = {}

        def place(feature: Feature, waiting: tuple[str, ...]) -> None:
            if feature.name in waiting:
                ring = " after ".join((*waiting[waiting.index(feature.name) :], feature.name))
                raise BadInput(f"These features cannot be put in order: {ring}.")
            for name in feature.after:
                if name in named and name not in placed:
                    place(named[name], (*waiting, feature.name))
            placed[feature.name] = feature

        for feature in features:
            place(feature, ())
        return cls(placed.values())

    @property
    def settings(self) -> tuple[Setting[Any], ...]:
        return tuple(setting for each in self for setting in each.settings)

    @property
    def schema(self) -> Schema:
        return schema_with(self.settings)

    @property
    def folders(self) -> dict[str, Folder]:
        return {folder.name: folder for each in self for folder in each.folders}

    @property
    def layout(self) -> Layout:
        paths = (path for each in self for path in each.paths)
        return Layout({p.name: p for p in (*KERNEL, *map(from_the_store, self.folders), *paths)})

    def problems(self, config: Config) -> list[str]:
        """Return what keeps the config from running."""
        return [problem for each in self for problem in each.validate(config)]

    def provided(self, kind: type[T]) -> Sequence[T]:
        if kind not in self._provided:
            parts = (part for each in self for part in each.provides)
            self._provided[kind] = tuple(part for part in parts if isinstance(part, kind))
        return self._provided[kind]

    @cached_property
    def _provided(self) -> dict[type, Sequence[Any]]:
        return {}

    def mind_of(self, agent: Agent) -> Callable[[Agent], Actor] | None:
        """Return how to make the agent's mind, or None for the usual one."""
        for mind in self._minds:
            if make := mind(agent):
                return make
        return None

    @cached_property
    def _minds(self) -> list[Callable[[Agent], Callable[[Agent], Actor] | None]]:
        return [each.mind for each in reversed(self) if each.mind is not Feature.mind]

    def is_outside(self, settings: AgentConfig) -> bool:
        return any(each.mind_is_outside(settings) for each in self)


def features_of(society: Society) -> Features:
    features: Features = society.services[Features]
    return features


def features_serving(agent: Agent) -> list[Feature]:
    return [each for each in features_of(agent.society) if each.serves(agent)]


def _by_name(features: Sequence[Feature]) -> dict[str, Feature]:
    named: dict[str, Feature] = {}
    for feature in features:
        if named.setdefault(feature.name, feature) is not feature:
            raise BadInput(f"Two features are called {feature.name!r}. Rename one.")
    for feature in features:
        if missing := [name for name in feature.requires if name not in named]:
            raise BadInput(f"The feature {feature.name!r} needs {missing[0]!r}, which is missing.")
    _refuse_clashes("section", ((s.name, f) for f in features for s in f.sections))
    _refuse_clashes("job", ((j.name, f) for f in features for j in f.jobs))
    return named


def _refuse_clashes(what: str, parts: Iterable[tuple[str, Feature]]) -> None:
    owners: dict[str, Feature] = {}
    for name, feature in parts:
        if (first := owners.setdefault(name, feature)) is not feature:
            raise BadInput(
                f"The features {first.name!r} and {feature.name!r} both have a {what} {name!r}. "
                "Rename yours."
            )


def _check_job_names(features: Sequence[Feature]) -> None:
    taken = {MIND, "rest", *(kind.role for each in features for kind in each.support)}
    for name in (job.name for each in features for job in each.jobs):
        if not name or "/" in name:
            raise BadInput(f"A job cannot be called {name!r}. Give it a name with no slash.")
        if name in taken:
            raise BadInput(
                f"A job is called {name!r}, as is another of an agent's actors. Rename it."
            )
        taken.add(name)
