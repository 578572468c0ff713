"""A table that is declared as plain data. The kernel creates it, and the home stores the spec."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, NewType, Self

from actors.time import Instant
from habitat import sources as source_ids
from habitat.errors import BadInput
from habitat.store.db import Db, Txn

Prose = NewType("Prose", str)
"""The type of a column of free text. `society why` shows it, and `fork --forget` searches it."""

STANDARD_COLUMNS = ("id", "txn", "time", "agent", "origin", "sources", "ended")
_SQL_TYPES: Mapping[Any, str] = {
    str: "TEXT",
    Prose: "TEXT",
    int: "INTEGER",
    float: "REAL",
    bool: "INTEGER",
    list: "TEXT",
    dict: "TEXT",
}
_NAME = re.compile(r"[a-z][a-z0-9_]{0,62}")
_KIND = re.compile(r"[a-z]{1,30}")
_IS_AN_AGENT = (
    "SELECT 1 FROM state, json_each(state.value) AS names"
    " WHERE state.key = 'roster' AND names.value = ?"
)


class IdOf(NamedTuple):
    """The type of a column that holds ids of a table. A pod renumbers them with that table."""

    table: str


@dataclass(frozen=True)
class Row:
    """One row of a TableSpec. Read a declared column as `row["bird"]`."""

    id: int
    time: Instant
    agent: str | None
    origin: str
    sources: tuple[str, ...]
    source: str
    """How other texts cite this row: `sighting:3`."""
    values: Mapping[str, Any]

    @property
    def text(self) -> str:
        """Its values on one line, as a prompt shows them."""
        return "; ".join(f"{k}: {v}" for k, v in self.values.items() if v is not None)

    def __getitem__(self, column: str) -> Any:
        return self.values[column]


@dataclass(frozen=True, eq=False)
class TableSpec:
    """A table of the history. Besides `columns` it has the STANDARD_COLUMNS.

    It is exported, traced, distrusted, forked, forgotten, backed up and sealed. Rows are added
    and ended, never changed. A column that is added later is None in the earlier rows.
    """

    name: str
    columns: Mapping[str, Any]
    """The type of each: str, Prose, int, float, bool, list, dict or an IdOf."""
    _: KW_ONLY
    cited_as: str = ""
    """The `sighting` of `sighting:3`. By default the letters of the name."""
    meaning: str = ""
    """What one row is."""
    in_pod: bool = True
    """Whether an agent's rows move with it to another home."""

    def __post_init__(self) -> None:
        for name in (self.name, *self.columns):
            if not _NAME.fullmatch(name):
                raise self._refusal(f"{name!r} must be lower-case letters, digits and _")
        if not _KIND.fullmatch(self.kind):
            raise self._refusal(f"cited_as = {self.kind!r} must be 1 to 30 lower-case letters")
        for name, kind in self.columns.items():
            if name in STANDARD_COLUMNS:
                raise self._refusal(f"every table has the column {name!r} already")
            if not isinstance(kind, IdOf) and kind not in list(_SQL_TYPES):
                types = ", ".join(each.__name__ for each in _SQL_TYPES)
                raise self._refusal(f"the type of {name!r} must be {types} or an IdOf")

    @property
    def kind(self) -> str:
        return self.cited_as or re.sub("[^a-z]", "", self.name)[:30]

    def add(
        self,
        txn: Txn,
        agent: str | None,
        /,
        *,
        sources: Iterable[str],
        origin: str | None = None,
        **values: object,
    ) -> Row:
        """Add a row of the agent's, or with None of the society's, and return it.

        `sources` are what it rests on, such as the model call that wrote it; `why` and distrust
        follow them. `origin` is its author, by default the agent. A column left out is None.
        """
        if isinstance(sources, str):
            raise TypeError(f"The sources of a row of {self.name} must be a list of ids.")
        stored = {f'"{name}"': self.encoded(name, value) for name, value in values.items()}
        origin = origin or agent or source_ids.SOCIETY
        if origin != agent and (unknown := source_ids.of_no_agent(origin)) != origin:
            origin = origin if txn.value(_IS_AN_AGENT, origin) else unknown
        cited = source_ids.pack(sources)
        row_id = txn.insert(self.name, agent=agent, origin=origin, sources=cited, **stored)
        return self._select(txn, "id = ?", row_id)[0]

    def check(self, values: Mapping[str, object]) -> None:
        """Raise TypeError or ValueError unless `add` would take these values."""
        for column, value in values.items():
            self.encoded(column, value)

    def end(self, txn: Txn, row_id: int) -> None:
        """Take a row out of `rows`. It stays in the history."""
        if txn.value(f"SELECT 1 FROM {self.name} WHERE id = ? AND ended IS NULL", row_id):
            txn.end(self.name, row_id)

    def rows(
        self, db: Db, agent: str | None = None, *, after: int = 0, last: int | None = None
    ) -> list[Row]:
        """Return the rows that have not ended, oldest first: one agent's, or else everyone's.

        `after` leaves out the ids up to that one, and `last` keeps only so many of the newest.
        """
        whose = "?1 IS NULL" if agent is None else "agent = ?1"
        where = f"{whose} AND ended IS NULL AND id > ?2 ORDER BY id DESC LIMIT ?3"
        return self._select(db, where, agent, after, -1 if last is None else last)[::-1]

    def find(self, db: Db, row_id: int) -> Row | None:
        """Return the row with this id, ended or not."""
        return next(iter(self._select(db, "id = ?", row_id)), None)

    def sql_type(self, column: str) -> str:
        kind = self.columns[column]
        return "INTEGER" if isinstance(kind, IdOf) else _SQL_TYPES[kind]

    def decoded(self, column: str, value: Any) -> Any:
        kind = self.columns[column]
        if value is not None and kind in (list, dict):
            return json.loads(value)
        return bool(value) if value is not None and kind is bool else value

    def to_json(self) -> str:
        columns = {
            name: [kind.table] if isinstance(kind, IdOf) else kind.__name__
            for name, kind in self.columns.items()
        }
        return json.dumps(vars(self) | {"columns": columns})

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored, types = json.loads(text), {each.__name__: each for each in _SQL_TYPES}
        columns = {
            name: IdOf(*kind) if isinstance(kind, list) else types[kind]
            for name, kind in stored["columns"].items()
        }
        return cls(**stored | {"columns": columns})

    def _select(self, db: Db, where: str, *values: object) -> list[Row]:
        own = "".join(f', "{name}"' for name in self.columns)
        select = f"SELECT id, time, agent, origin, sources{own} FROM {self.name} WHERE {where}"
        return [self._row(*cells) for cells in db.execute(select, *values)]

    def _row(
        self, row_id: int, time: Instant, agent: str | None, origin: str, cited: str, *cells: Any
    ) -> Row:
        values = {c: self.decoded(c, cell) for c, cell in zip(self.columns, cells, strict=True)}
        return Row(
            id=row_id,
            time=time,
            agent=agent,
            origin=origin,
            sources=source_ids.unpack(cited),
            source=f"{self.kind}:{row_id}",
            values=values,
        )

    def encoded(self, column: str, value: object) -> object:
        if column not in self.columns:
            raise TypeError(f"{self.name} has no column {column!r}, only {list(self.columns)}.")
        if value is None:
            return None
        kind = self.columns[column]
        wanted = int if isinstance(kind, IdOf) else str if kind is Prose else kind
        fits = isinstance(value, int | float if wanted is float else wanted)
        if not fits or (isinstance(value, bool) and wanted is not bool):
            raise TypeError(f"{self.name}.{column} holds {wanted.__name__}, not {value!r:.60}.")
        if isinstance(value, float) and not math.isfinite(value):  # SQLite stores NaN as null.
            raise ValueError(f"{self.name}.{column} holds finite numbers, not {value}.")
        if kind in (list, dict):
            return json.dumps(value, ensure_ascii=False, allow_nan=False)
        return value

    def _refusal(self, problem: str) -> BadInput:
        return BadInput(f"In the table {self.name!r}, {problem}.")
