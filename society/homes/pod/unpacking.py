"""Writing a pod's rows into a home, under new ids. Nothing in a pod is taken on trust."""

import json
import re
import sqlite3
from typing import Any

from habitat import sources
from habitat.errors import BadInput
from habitat.records import distrust
from habitat.store import declared, installing
from habitat.store.db import Txn
from habitat.store.schema import quoted
from habitat.store.sql_table import Carried, VersionOf
from habitat.store.sqlite_errors import is_machines_fault
from habitat.text import clip, to_json
from society.homes.pod import manifest
from society.homes.pod.cargo import Cargo, Rows

FORMER = "former:"
"""Before a source that stayed in an earlier home, so that it is never taken for a row of this."""

_ROW = re.compile(r"([a-z]+):(\d{1,18})")


def unpack(txn: Txn, cargo: Cargo) -> None:
    """Write the pod's rows, or raise BadInput."""
    cargo.check_journal()
    try:
        _make_tables(txn, cargo)
        _Unpacking(txn, cargo).run()
    except (sqlite3.IntegrityError, KeyError, TypeError, ValueError, AttributeError) as fault:
        what = type(fault).__name__
        raise BadInput(f"The pod is malformed: its rows do not fit together ({what}).") from None
    txn.clear_caches()


def _make_tables(txn: Txn, cargo: Cargo) -> None:
    for spec in cargo.specs.values():
        try:
            installing.adopt(txn, spec)
        except (sqlite3.OperationalError, OverflowError, RecursionError) as fault:
            if is_machines_fault(fault):
                raise
            raise BadInput("The pod is malformed: it declares a table that cannot be.") from None
    if unknown := sorted(cargo.tables.keys() - manifest.tables(txn).keys()):
        raise _unknown(unknown[0])


class _Unpacking:
    """The Arrival that each table's declaration is given."""

    def __init__(self, txn: Txn, cargo: Cargo) -> None:
        self.txn, self.agent, self._cargo = txn, cargo.name, cargo
        select = "SELECT path, max(version) FROM documents WHERE agent = ? GROUP BY path"
        self._versions: dict[str, int] = dict(txn.rows(select, cargo.name))
        self._strangers: dict[str, str] = {}
        self._exposures: dict[tuple[distrust.DistrustKind, str], str] = {}
        self._record_strangers()
        self._ids = {table: self._new_ids(table) for table in cargo.tables}

    def run(self) -> None:
        for table, carried in manifest.tables(self.txn).items():
            if table in self._cargo.tables:
                self._insert(table, carried, self._cargo.tables[table])
        for key, cursor in manifest.cursors().items():
            if (value := self._cargo.cursors.get(key)) is not None:
                moved = self._cursor(cursor.counts, value)
                cursor.slot.set(self.txn, self.agent, cursor.slot.parse(to_json(moved)))

    def source(self, source: str) -> str:
        entry, row = sources.parse_entry_id(source), _ROW.fullmatch(source)
        if source.startswith(FORMER) or (entry and entry[0] == self.agent):
            return source
        known = declared.kinds_of(self.txn).get(row[1]) if row else None
        if row and known and (new := self._ids.get(known[0], {}).get(int(row[2]))):
            return f"{row[1]}:{new}"
        return f"{FORMER}{source}"

    def sources(self, packed: str, of: str) -> str:
        # Hearsay comes first, where a dream's lines look for its call.
        stranger = self._cargo.hearsay.get(of)
        heard = [self._strangers[stranger]] if stranger else []
        read = (self._exposures[pair] for pair in self._cargo.exposures.get(of, {}).items())
        return sources.pack([*heard, *map(self.source, json.loads(packed)), *read])

    def versions_here(self, path: str) -> int:
        return self._versions.get(path, 0)

    def _record_strangers(self) -> None:
        """Record whom the agent had read, so that its texts stay distrusted after the move."""
        for stranger in dict.fromkeys(self._cargo.hearsay.values()):
            row = self.txn.insert("hearsay", agent=self.agent, origin=stranger, sources="[]")
            self._strangers[stranger] = f"hearsay:{row}"
        read = [pair for each in self._cargo.exposures.values() for pair in each.items()]
        read += [(distrust.DistrustKind.DERIVED, stranger) for stranger in self._strangers]
        for kind, stranger in dict.fromkeys(read):
            row = distrust.expose(self.txn, self.agent, kind, stranger)
            self._exposures[kind, stranger] = f"{distrust.EXPOSURE}{row}"

    def _new_ids(self, table: str) -> dict[Any, int]:
        rows = self._cargo.tables[table]
        last, place = self.txn.value(f"SELECT max(id) FROM {table}") or 0, rows.columns.index("id")
        return {row[place]: last + rank for rank, row in enumerate(rows.values, 1)}

    def _insert(self, table: str, carried: Carried, rows: Rows) -> None:
        types = dict(self.txn.rows("SELECT name, type FROM pragma_table_info(?)", table))
        if unknown := sorted(set(rows.columns) - types.keys()):
            raise _unknown(f"{table}.{unknown[0]}")
        blobs = [column for column in rows.columns if types[column] == "BLOB"]
        for values in rows.values:
            row: dict[str, Any] = dict(zip(rows.columns, values, strict=True))
            row |= {column: bytes.fromhex(row[column]) for column in blobs if row[column]}
            self._renumber(table, carried, row)
            carried.arrive(row, self)
            names, marks = ", ".join(map(quoted, row)), ", ".join("?" * len(row))
            self.txn.execute(f"INSERT INTO {table} ({names}) VALUES ({marks})", *row.values())

    def _renumber(self, table: str, carried: Carried, row: dict[str, Any]) -> None:
        cited = declared.tables_of(self.txn)[table].cited
        was = f"{cited.kind if cited else ''}:{row['id']}"
        row |= {"id": self._ids[table][row["id"]], "txn": self.txn.number, **carried.blank}
        if carried.owner:
            row[carried.owner] = self.agent
        if row.get("ended") is not None:
            row["ended"] = self.txn.number
        for column, other in carried.refers.items():
            row[column] = None if row[column] is None else self._ids[other][row[column]]
        for column, other in carried.mentions.items():
            row[column] = self._ids.get(other, {}).get(row.get(column))
        if "sources" in row and not carried.keeps_sources(row):
            row["sources"] = self.sources(row["sources"], was)

    def _cursor(self, counts: str | VersionOf | tuple[str | None, ...] | None, value: Any) -> Any:
        if counts is None:
            return int(value)
        if isinstance(counts, VersionOf):
            return int(value) + self.versions_here(counts.path)
        if isinstance(counts, tuple):
            return [self._cursor(*pair) for pair in zip(counts, value, strict=True)]
        ids = self._ids.get(counts, {})
        return max((new for old, new in ids.items() if old <= value), default=0)


def _unknown(what: str) -> BadInput:
    return BadInput(
        f"The pod holds {clip(what, 20)!r}, which this home does not know. Upgrade Society, or run "
        "this home once with the plugin's latest version."
    )
