"""Writing a pod's rows into a home, under new ids. Nothing in a pod is taken on trust."""

import json
import re
import sqlite3
from typing import Any

from habitat import prompts, sources
from habitat.errors import BadInput
from habitat.memory import keywords, words
from habitat.records import distrust, documents, journal, workspace
from habitat.settings.trust import Level
from habitat.store.db import Txn
from habitat.text import clip, to_json
from society.features.federation import chain
from society.features.federation.pod.cargo import Cargo, Rows
from society.features.federation.pod.manifest import CARRIED, CURSORS, POLICY_VERSION, SAME
from society.features.publishing import records as works

FORMER = "former:"
"""Before a source that stayed in an earlier home, so that it is never taken for a row of this."""

_TABLE_OF = {carried.source: table for table, carried in CARRIED.items() if carried.source}
_ROW = re.compile(r"([a-z]+):(\d{1,18})")


def unpack(txn: Txn, cargo: Cargo) -> None:
    """Raises BadInput."""
    if unknown := sorted(cargo.tables.keys() - CARRIED.keys()):
        raise _too_new(unknown[0])
    cargo.check_journal()
    try:
        _Unpacking(txn, cargo).run()
    except (sqlite3.IntegrityError, KeyError, TypeError, ValueError, AttributeError) as fault:
        what = type(fault).__name__
        raise BadInput(f"The pod is malformed: its rows do not fit together ({what}).") from None
    txn.clear_caches()


class _Unpacking:
    def __init__(self, txn: Txn, cargo: Cargo) -> None:
        self._txn, self._cargo, self._agent = txn, cargo, cargo.name
        self._ids = {table: self._new_ids(table) for table in CARRIED}
        select = "SELECT path, max(version) FROM documents WHERE agent = ? GROUP BY path"
        self._versions: dict[str, int] = dict(txn.rows(select, cargo.name))
        """Of the files that were made for it here, at a birth that it never lived."""
        self._strangers: dict[str, str] = {}
        self._exposures: dict[tuple[distrust.Kind, str], str] = {}

    def run(self) -> None:
        for table in CARRIED:
            if table in self._cargo.tables:
                self._insert(table, self._cargo.tables[table])
            if table == "hearsay":
                self._note_strangers()
        for key, meaning in CURSORS.items():
            if (value := self._cargo.cursors.get(key)) is not None:
                stored = to_json(self._cursor(meaning, value))
                values = self._agent, key, self._txn.number, stored
                self._txn.execute("REPLACE INTO state VALUES (?, ?, ?, ?)", *values)
                self._txn.touched.add(("state", self._agent, key))

    def _note_strangers(self) -> None:
        """So that a move launders nothing."""
        for stranger in dict.fromkeys(self._cargo.hearsay.values()):
            row = self._txn.insert("hearsay", agent=self._agent, origin=stranger, sources="[]")
            self._strangers[stranger] = f"hearsay:{row}"
        read = [pair for each in self._cargo.exposures.values() for pair in each.items()]
        read += [(distrust.Kind.DERIVED, stranger) for stranger in self._strangers]
        for kind, stranger in dict.fromkeys(read):
            row = distrust.expose(self._txn, self._agent, kind, stranger)
            self._exposures[kind, stranger] = f"{distrust.EXPOSURE}{row}"

    def _new_ids(self, table: str) -> dict[Any, int]:
        if (rows := self._cargo.tables.get(table)) is None:
            return {}
        last, place = self._txn.value(f"SELECT max(id) FROM {table}") or 0, rows.columns.index("id")
        return {row[place]: last + rank for rank, row in enumerate(rows.values, 1)}

    def _insert(self, table: str, rows: Rows) -> None:
        types = dict(self._txn.rows("SELECT name, type FROM pragma_table_info(?)", table))
        if unknown := sorted(set(rows.columns) - types.keys()):
            raise _too_new(f"{table}.{unknown[0]}")
        blobs = [column for column in rows.columns if types[column] == "BLOB"]
        for values in rows.values:
            row: dict[str, Any] = dict(zip(rows.columns, values, strict=True))
            row |= {column: bytes.fromhex(row[column]) for column in blobs if row[column]}
            self._rehome(table, row)
            marks = ", ".join("?" * len(row))
            insert = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})"
            self._txn.execute(insert, *row.values())
            if table == "memories":
                keywords.add(self._txn, self._agent, row["id"], words.terms(row["text"]))

    def _rehome(self, table: str, row: dict[str, Any]) -> None:
        carried = CARRIED[table]
        was = f"{carried.source}:{row['id']}"
        row |= {"id": self._ids[table][row["id"]], "txn": self._txn.number, **carried.blank}
        if carried.owner:
            row[carried.owner] = self._agent
        if row.get("ended") is not None:
            row["ended"] = self._txn.number
        for column, other in carried.refers.items():
            row[column] = None if row[column] is None else self._ids[other][row[column]]
        if table == "journal":
            entry = sources.entry_id(self._agent, row["number"])
            row["local_sources"] = self._sources(row.get("local_sources") or row["sources"], entry)
            row["digest"] = chain.Page.model_validate(row | {"link": row["link"].hex()}).digest
        elif "sources" in row and not (table == "memories" and row["file"]):  # Ids in that file.
            row["sources"] = self._sources(row["sources"], was)
        if table == "documents":
            _check_path(row["path"])
            row["version"] += self._versions.get(row["path"], 0)
        elif table == "dream_lines":
            self._check_entries(sources.unpack(row["sources"]))
        elif table == "works":  # It names a file.
            row["slug"] = works.slug_of(row["title"])
        elif table == "contacts" and row["level"] == Level.TRUSTED:  # That is for us to grant.
            row["level"] = Level.KNOWN.value
        elif table == "suggestions" and _ROW.match(row["subject"]):
            row["subject"] = " ".join(map(self._source, row["subject"].split()))

    def _check_entries(self, cited: tuple[str, ...]) -> None:
        """Or the home would fail `society check` from then on."""
        for entry in map(sources.parse_entry_id, cited):
            if entry is None or journal.find(self._txn, *entry) is None:
                raise BadInput("The pod is malformed: a dream cites what is not in its journal.")

    def _sources(self, packed: str, of: str) -> str:
        """Hearsay comes first, where a dream's lines look for its call."""
        stranger = self._cargo.hearsay.get(of)
        heard = [self._strangers[stranger]] if stranger else []
        read = (self._exposures[pair] for pair in self._cargo.exposures.get(of, {}).items())
        return sources.pack([*heard, *map(self._source, json.loads(packed)), *read])

    def _source(self, source: str) -> str:
        entry, row = sources.parse_entry_id(source), _ROW.fullmatch(source)
        if source.startswith(FORMER) or (entry and entry[0] == self._agent):
            return source
        if row and (new := self._ids.get(_TABLE_OF.get(row[1], ""), {}).get(int(row[2]))):
            return f"{row[1]}:{new}"
        return f"{FORMER}{source}"

    def _cursor(self, meaning: str | tuple[str, ...], value: Any) -> object:
        if isinstance(meaning, tuple):
            return [self._cursor(*pair) for pair in zip(meaning, value, strict=True)]
        if meaning == SAME:
            return int(value)
        if meaning == POLICY_VERSION:
            return int(value) + self._versions.get(documents.POLICY, 0)
        return max((new for old, new in self._ids[meaning].items() if old <= value), default=0)


def _check_path(path: str) -> None:
    """A document becomes a file."""
    is_in_a_folder = path.startswith((f"{workspace.FOLDER}/", f"{prompts.FOLDER}/"))
    is_plain = workspace.path_of(path) in (path, f"{workspace.FOLDER}/{path}")
    if not (is_plain and (is_in_a_folder or path.endswith(".md"))):
        raise BadInput(f"The pod holds {clip(path, 30)!r}, which is not a file of an agent's.")


def _too_new(what: str) -> BadInput:
    return BadInput(
        f"The pod holds {clip(what, 20)!r}, which this release does not know. Upgrade Society."
    )
