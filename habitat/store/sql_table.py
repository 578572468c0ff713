"""The full declaration of a table: all that export, `why`, distrust, fork, forget, pod and
retention need to know of it.

A built-in feature writes one for each table that a migration made. A TableSpec is turned into one.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from actors.time import Instant
from habitat import sources as source_ids
from habitat.store.db import Db, Txn
from habitat.store.export_tables import Export, selected
from habitat.store.state import Slot
from habitat.store.writer import Store

OWN_SOURCES = "origin, sources"


class Trail(NamedTuple):
    """What `society why` shows of one row."""

    time: Instant | None
    about: str
    text: str | None = None
    sources: Sequence[str] = ()
    history: Sequence[str] = ()
    imported: Mapping[str, "Trail"] = {}
    """Its sources in an imported file, by their ids there. They are not followed."""
    replaces: Sequence[str] = ()
    replaced_by: Sequence[str] = ()


Search = Callable[[Db, str, str], Iterable[str]]
"""Given an agent and some words, yields the ids of what holds them all, newest first."""


@dataclass(frozen=True)
class Cited:
    """How sources name a table's rows, and how `why` and distrust follow them."""

    kind: str
    """The `work` of `work:3`."""
    trail: Callable[[Db, int], Trail | None]
    _: KW_ONLY
    distrust: str | None = OWN_SOURCES
    """SQL for a row's origin and the JSON list of what it rests on. None if distrust stops here."""
    part: Callable[[Db, int, int], Trail | None] | None = None
    """The trail of a numbered part of a row: `dream:3.2`."""
    is_shown_to_wakes: bool = False
    """Whether each row rests on earlier wakes, so that `why` stops at it in a cited entry."""
    search: Search | None = None
    last_resort: Search | None = None
    """Is asked when no table's `search` finds anything."""


def trail_from(
    table: str, about: str, *, text: str = "text", sources: str = "sources", time: str = "time"
) -> Callable[[Db, int], Trail | None]:
    """Return a `trail` that reads each of these fields with an SQL expression."""
    select = f"SELECT {time}, {about}, {text}, {sources} FROM {table} WHERE id = ?"

    def trail(db: Db, row_id: int) -> Trail | None:
        if (row := db.row(select, row_id)) is None:
            return None
        return Trail(row[0], row[1], row[2], source_ids.unpack(row[3]))

    return trail


@dataclass(frozen=True, kw_only=True)
class Forgetting:
    """How `fork --forget` treats a table. By default it rewrites the sentences in every column."""

    is_own_words: bool = False
    """Whether it holds what agents think, say or are told. Other tables mostly quote those."""
    names: Sequence[str] = ()
    """Columns that are never rewritten, besides `agent`, `origin`, `sources` and `kind`."""
    prose: Sequence[str] = ()
    """Columns in which even a lone word is prose, besides `text` and `title`."""
    has_prose_keys: bool = False
    """Whether the outermost keys of the JSON in those columns are prose too."""
    only: str = "true"
    """SQL that is true of the rows to rewrite."""
    placeholder: str = ""
    """Stands in for a text that would be left empty."""
    ends_if: str = ""
    """SQL that is true of a rewritten row with nothing left to say. Such a row is ended."""
    outcome: Mapping[str, object] = field(default_factory=dict)
    """The columns that are then filled in."""
    before: Callable[[Txn], None] = lambda _: None
    """Drops what cannot be searched."""
    after: Callable[[Txn, Sequence[int]], None] | None = None
    """Mends what was derived from the texts, given the ids of the rows whose `text` changed."""


class Arrival(Protocol):
    """An agent's rows on their way from a pod into a home."""

    txn: Txn
    agent: str

    def source(self, source: str) -> str:
        """Return a source of the old home as it is known here."""

    def sources(self, packed: str, of: str) -> str:
        """Return the sources of the row or entry `of` as they are known here."""

    def versions_here(self, path: str) -> int:
        """Return how many versions of a file this home made for the agent before it came."""


@dataclass(frozen=True, kw_only=True)
class Carried:
    """Which of a table's rows go into an agent's pod, and how they change on arrival."""

    owner: str | None = "agent"
    """The column that names the agent. With none, a row goes along with those it refers to."""
    only: str = "true"
    """SQL that is true of the rows that go."""
    refers: Mapping[str, str] = field(default_factory=dict)
    """Columns that hold ids, and the table of each. A row stays if the one it refers to does."""
    mentions: Mapping[str, str] = field(default_factory=dict)
    """Like `refers`, but an id becomes null if its row stays."""
    blank: Mapping[str, object] = field(default_factory=dict)
    """The columns that mean nothing in another home, and what they become."""
    keeps_sources: Callable[[Mapping[str, Any]], bool] = lambda _: False
    """Whether a row's `sources` must arrive as they are."""
    hearsay: str | None = None
    """SQL for the source that may lead to a stranger through what stays. By default the row."""
    arrive: Callable[[dict[str, Any], Arrival], None] = lambda *_: None
    """Checks and changes a renumbered row before it is stored. Nothing in a pod is trusted."""


class Cursor(NamedTuple):
    """A slot that says how far an agent's process has got. It goes into the pod, so that no work
    is done and paid for twice."""

    slot: Slot[Any]
    counts: "str | VersionOf | tuple[str | None, ...] | None" = None
    """The table whose ids it holds, or None for a number that holds in any home. A tuple if the
    value is one."""


class VersionOf(NamedTuple):
    path: str


class Retention(NamedTuple):
    key: str
    """The key of `[care]` that says for how long the rows are kept."""
    drop: Callable[[Store, Instant], None]
    """Drops the rows from before a time."""


class InFork(Enum):
    """What a fork does with a table that is no part of the history."""

    EMPTIED = auto()
    KEPT = auto()
    KEPT_BY_ANY_COPY = auto()
    """Kept by a replay too, which empties all the others."""
    KEPT_IF_WHOLE = auto()
    """Kept by a fork that has all of the history."""
    KEPT_WITH_FILES = auto()
    """Kept by a fork that takes the readable files as they are."""


@dataclass(frozen=True, eq=False)
class SqlTable:
    """A table with a `txn` column is history: it is sealed, replayed, and cut by a fork."""

    name: str
    _: KW_ONLY
    meaning: str = ""
    """What one exported row is, for the reference."""
    exported: Sequence[str] = ()
    """SQL for the fields of the export that has the table's name."""
    decode: Mapping[str, Callable[[Any], Any]] | None = None
    """Turns stored values into exported ones."""
    other_exports: Sequence[Export] = ()
    """Those that have another name, or need more than a SELECT."""
    cited: Cited | None = None
    forgetting: Forgetting = Forgetting()
    pod: Carried | None = None
    retention: Retention | None = None
    in_fork: InFork | None = None
    """Given for each table that is no part of the history, and for no other."""

    @cached_property
    def exports(self) -> Sequence[Export]:
        own = selected(self.name, self.meaning, self.exported, decode=self.decode)
        return (own, *self.other_exports) if self.exported else self.other_exports


def first_to_keep(store: Store, table: str, horizon: Instant) -> int | None:
    """Return the id of the first row that retention keeps, or None if there is nothing to drop.

    The last row always stays, or its id would be used again.
    """
    oldest = store.value(f"SELECT min(id) FROM {table}")
    young = store.value(f"SELECT id FROM {table} WHERE time >= ? ORDER BY id LIMIT 1", horizon)
    first: int | None = young or store.value(f"SELECT max(id) FROM {table}")
    return None if first == oldest else first
