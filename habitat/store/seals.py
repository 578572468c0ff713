"""Checksums of the history, as SQLite keeps none.

A seal is the sum of the CRCs of what one stretch of transactions wrote to one table. Rows are
sealed in bulk, a moment after they are written, so that no transaction waits for it. Whoever
removes sealed rows calls `delete`, and whoever rewrites them `unseal`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple
from zlib import crc32

from habitat.store import schema, tallies
from habitat.store.db import Db

STRETCH = 1024
_THROUGH = "", -1
"""The part and stretch of the row that holds the last transaction sealed."""
_KEYED = {"state": "owner", "world_parts": "world"}
"""Tables with no ids. Their writers name the changed keys in `Txn.touched`."""
_SEALED_ELSEWHERE = ("transcripts", "reply")
_ADD = "INSERT INTO seals VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET total = total + excluded.total"

Totals = Counter[tuple[str, int]]


class _Part(NamedTuple):
    """Columns that are written together, by the transaction whose number is in `mark`."""

    table: str
    mark: str
    select: str

    @property
    def name(self) -> str:
        return f"{self.table}.{self.mark}"

    @property
    def is_filled_in_later(self) -> bool:
        return self.mark == "ended" or self.table == "inputs"


class Sealer:
    """Seals the writer's new rows, and tracks where they are so that no table is read whole."""

    def __init__(self, store: Db, last_txn: int) -> None:
        self._store = store
        self.touched: set[tuple[str, str, str]] = set()
        self._through: int | None = None
        self._first_open: dict[str, int] = {}
        if not self.is_behind(last_txn):
            self._note_where_to_look(last_txn)

    def is_behind(self, last_txn: int) -> bool:
        return _through(self._store) != last_txn

    def seal(self, last_txn: int) -> None:
        """Add the seals of all that is new, in the writer's open batch."""
        store, through = self._store, _through(self._store)
        totals: Totals = Counter()
        for part in _parts(store):
            for where, values in self._places(part, through):
                new = f"{part.mark} > ? AND {where}"
                _count(totals, part, store.execute(f"{part.select} {new}", through, *values))
        _add(store, totals)
        store.execute("REPLACE INTO seals VALUES (?, ?, ?)", *_THROUGH, last_txn)
        self._note_where_to_look(last_txn)

    def _places(self, part: _Part, through: int) -> list[tuple[str, tuple[object, ...]]]:
        table = part.table
        if table == "moments" or through != self._through:
            return [("true", ())]
        if part.is_filled_in_later:
            return [("id >= ?", (self._first_open.get(table, 0),))]
        if table in _KEYED:
            where = f"{_KEYED[table]} = ? AND key = ?"
            return [(where, each[1:]) for each in self.touched if each[0] == table]
        last_sealed = f"SELECT id FROM {table} WHERE txn <= ? ORDER BY id DESC LIMIT 1"
        return [(f"id > coalesce(({last_sealed}), 0)", (through,))]

    def _note_where_to_look(self, last_txn: int) -> None:
        for table, mark, _ in (part for part in _parts(self._store) if part.is_filled_in_later):
            self._first_open[table] = self._store.value(
                f"SELECT coalesce((SELECT min(+id) FROM {table} WHERE {mark} IS NULL),"
                f" (SELECT max(id) FROM {table}), 0)"
            )
        self._through = last_txn
        self.touched.clear()


def verify(db: Db) -> Iterator[str]:
    found: Totals = Counter()
    through = _through(db)
    for part in _parts(db):
        _count(found, part, db.execute(f"{part.select} {part.mark} <= ?", through))
    select = "SELECT part, stretch, total FROM seals WHERE stretch >= 0"
    sealed = {(part, stretch): total for part, stretch, total in db.execute(select)}
    for name, stretch in sorted({*found, *sealed}):
        if found[name, stretch] != sealed.get((name, stretch), 0):
            first, last = max(stretch * STRETCH, 1), min((stretch + 1) * STRETCH - 1, through)
            yield (
                f"a row of {name.partition('.')[0]} is not as it was written, in transactions "
                f"{first:,} to {last:,}"
            )
    yield from tallies.verify(db.connection)


def delete(db: Db, table: str, where: str, *values: object) -> None:
    totals: Totals = Counter()
    for part in (part for part in _parts(db) if part.table == table):
        sealed = f"{part.select} {part.mark} <= {_through(db)} AND ({where})"
        _count(totals, part, db.execute(sealed, *values))
    _add(db, Counter({key: -total for key, total in totals.items()}))
    db.execute(f"DELETE FROM {table} WHERE {where}", *values)


def unseal(db: Db, after: int = 0) -> None:
    """Drop the seals of rows written after a transaction. The writer seals them afresh."""
    if after < _through(db):
        stretch = after // STRETCH
        db.execute("DELETE FROM seals WHERE stretch >= ?", stretch)
        db.execute("REPLACE INTO seals VALUES (?, ?, ?)", *_THROUGH, max(stretch * STRETCH - 1, 0))


def _through(db: Db) -> int:
    return db.value("SELECT total FROM seals WHERE part = ? AND stretch = ?", *_THROUGH) or 0


def _count(totals: Totals, part: _Part, rows: Iterable[tuple[int, bytes]]) -> None:
    name = part.name
    for stretch, same in groupby(rows, itemgetter(0)):
        totals[name, stretch] += sum(map(crc32, map(itemgetter(1), same)))


def _add(db: Db, totals: Totals) -> None:
    for key, total in totals.items():
        db.execute(_ADD, *key, total)


def _parts(db: Db) -> list[_Part]:
    return [*_parts_of_the_migrations(), *_parts_with(schema.declared_columns(db.connection))]


@cache
def _parts_of_the_migrations() -> list[_Part]:
    return _parts_with(schema.columns_at(max(schema.migrations())))


def _parts_with(ours: list[schema.Column]) -> list[_Part]:
    parts = []
    for table, group in groupby(ours, lambda column: column.table):
        columns = [column for column in group if column[:2] != _SEALED_ELSEWHERE]
        names = [column.name for column in columns]
        if "txn" not in names:
            continue
        end = names.index("ended") if "ended" in names else len(names)
        parts.append(_part(table, "txn", columns[:end]))
        if outcome := columns[end + 1 :]:
            parts.append(_part(table, "ended", [columns[0], columns[end], *outcome]))
    return parts


def _part(table: str, mark: str, columns: list[schema.Column]) -> _Part:
    """A null counts for nothing, so a column can be added. SQLite's spelling of a real varies."""
    values = (
        f'CAST("{name}" * 1e9 AS INTEGER)' if kind == "REAL" else f'"{name}"'
        for _, name, kind in columns
    )
    content = " || ".join(f"ifnull('|{n}:' || {value}, '')" for n, value in enumerate(values))
    select = f'SELECT {mark} / {STRETCH}, CAST({content} AS BLOB) FROM "{table}" WHERE'
    return _Part(table, mark, select)
