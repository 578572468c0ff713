"""Creating and extending the tables that features declare, and running their migrations.

Installing is no transaction of the history, so it shifts no number that a replay follows.
"""

import sqlite3
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from habitat.errors import BadInput
from habitat.store import declared, replay_log, seals
from habitat.store.db import Db, Txn
from habitat.store.sql_table import SqlTable
from habitat.store.sqlite_errors import is_corruption, is_machines_fault
from habitat.store.table_spec import STANDARD_COLUMNS, TableSpec
from habitat.store.writer import Store


class TableOwner(Protocol):
    """The part of a Feature that the store needs."""

    @property
    def name(self) -> str: ...
    @property
    def tables(self) -> Sequence[TableSpec | SqlTable]: ...
    @property
    def migrations(self) -> Sequence[str]: ...


class StoredSpec(NamedTuple):
    feature: str
    version: int
    spec: str
    """The TableSpec as JSON."""


def install(store: Store, features: Sequence[TableOwner]) -> None:
    """Bring the store up to each feature's declarations, each feature whole or not at all."""
    store.commit()
    for feature in features:
        try:
            _install(store, feature)
        except BaseException as error:
            store.connection.rollback()
            store.clear_caches()
            if isinstance(error, sqlite3.Error) and not (
                is_machines_fault(error) or is_corruption(error)
            ):
                raise BadInput(
                    f"The tables of the feature {feature.name!r} cannot be set up: {error}."
                ) from None
            raise
        if store.connection.in_transaction:
            store.commit()
            store.clear_caches()


def copy_declared(source: Db, store: Store) -> None:
    """Give a new store the tables that features have declared in another, with no rows."""
    for name, *rest in source.rows("SELECT name, feature, spec FROM table_specs"):
        if not store.value("SELECT 1 FROM table_specs WHERE name = ?", name):
            made = "SELECT sql FROM sqlite_schema WHERE tbl_name = ? AND sql NOTNULL ORDER BY rowid"
            for (statement,) in source.rows(made, name):
                store.execute(statement)
            store.execute("INSERT INTO table_specs VALUES (?, ?, ?)", name, *rest)


def stored(db: Db) -> dict[str, StoredSpec]:
    rows = db.execute(
        "SELECT name, feature, version, spec FROM table_specs JOIN feature_versions USING (feature)"
    )
    return {name: StoredSpec(*rest) for name, *rest in rows}


def adopt(txn: Txn, foreign: StoredSpec) -> None:
    """Make a table that another home has, unless this one has it at the same version."""
    spec, feature = TableSpec.from_json(foreign.spec), foreign.feature
    version = txn.value("SELECT version FROM feature_versions WHERE feature = ?", feature)
    if version not in (None, foreign.version):
        raise BadInput(
            f"The table {spec.name!r} has had {foreign.version} migrations of its feature there, "
            f"and {version} here. Run both homes with the same version of the plugin."
        )
    owner = txn.value("SELECT feature FROM table_specs WHERE name = ?", spec.name)
    if owner != feature:
        _declare(txn, feature, spec)
        txn.execute("REPLACE INTO feature_versions VALUES (?, ?)", feature, foreign.version)
        txn.clear_caches()


def _install(store: Store, feature: TableOwner) -> None:
    specs = [table for table in feature.tables if isinstance(table, TableSpec)]
    made = [table for table in feature.tables if not isinstance(table, TableSpec)]
    if any(table not in declared.built_in().values() for table in made):
        raise BadInput(f"The feature {feature.name!r} must declare each table as a TableSpec.")
    version = store.value("SELECT version FROM feature_versions WHERE feature = ?", feature.name)
    if version is None and not specs:  # Its tables are as the numbered migrations made them.
        version = 0
    latest = len(feature.migrations)
    if version is not None and version > latest:
        raise BadInput(
            f"This home has had {version} migrations of the feature {feature.name!r}, which now "
            f"has {latest}. Use the newer version of the feature."
        )
    if version is not None and version < latest:
        _migrate(store, feature, version)
    if version != latest:
        _begin(store)
        store.execute("REPLACE INTO feature_versions VALUES (?, ?)", feature.name, latest)
    for spec in specs:
        _declare(store, feature.name, spec)


def _begin(store: Db) -> None:
    if not store.connection.in_transaction:
        store.execute("BEGIN IMMEDIATE")


def _migrate(store: Store, feature: TableOwner, version: int) -> None:
    """Run the pending scripts, and seal afresh what they leave."""
    if problem := next(seals.verify(store), None):
        raise BadInput(f"The feature {feature.name!r} cannot migrate this home: {problem}.")
    changes = store.connection.total_changes
    store.connection.executescript("\n;".join(("BEGIN IMMEDIATE", *feature.migrations[version:])))
    if store.connection.total_changes != changes:
        why = f"the feature {feature.name} migrated its rows"
        replay_log.record(store, replay_log.REWRITTEN, why)
    seals.unseal(store)
    store.execute(
        "DELETE FROM table_specs WHERE name NOT IN (SELECT name FROM sqlite_schema)"
        " AND feature = ?",
        feature.name,
    )


def _declare(store: Db, feature: str, spec: TableSpec) -> None:
    owner, text = store.row("SELECT feature, spec FROM table_specs WHERE name = ?", spec.name) or (
        None,
        None,
    )
    if (owner, text) == (feature, spec.to_json()):
        return
    _begin(store)
    if text is None:
        _create(store, spec)
    elif owner != feature:
        raise BadInput(
            f"The table {spec.name!r} in this home belongs to the feature {owner!r}, so "
            f"{feature!r} cannot declare it. Rename the table, or call the feature {owner!r}."
        )
    else:
        spec = _extend(store, TableSpec.from_json(text), spec)
    # So that reading the rows that stand never passes over those that have ended.
    standing = f"{spec.name}_standing ON {spec.name} (agent, id) WHERE ended IS NULL"
    store.execute(f"CREATE INDEX IF NOT EXISTS {standing}")
    if (owner, text) != (feature, spec.to_json()):
        store.execute(
            "REPLACE INTO table_specs VALUES (?, ?, ?)", spec.name, feature, spec.to_json()
        )


def _create(store: Db, spec: TableSpec) -> None:
    store.clear_caches()  # The cached declarations may lack a table that was made just now.
    is_taken = store.value("SELECT 1 FROM sqlite_schema WHERE name = ? COLLATE NOCASE", spec.name)
    if is_taken or spec.name in declared.exports_of(store):
        raise BadInput(f"There is a table called {spec.name!r} already. Choose another name.")
    if other := declared.kinds_of(store).get(spec.kind):
        raise BadInput(
            f"Rows of {other[0]!r} are cited as {spec.kind!r} already. Give {spec.name!r} another "
            "cited_as."
        )
    own = "".join(f'"{column}" {spec.sql_type(column)}, ' for column in spec.columns)
    store.execute(
        f"CREATE TABLE {spec.name} (id INTEGER PRIMARY KEY, txn INTEGER NOT NULL,"
        " time INTEGER NOT NULL, agent TEXT, origin TEXT NOT NULL, sources TEXT NOT NULL,"
        f" {own}ended INTEGER) STRICT"
    )
    store.execute(f"CREATE INDEX {spec.name}_by_agent ON {spec.name} (agent, id)")


def _extend(store: Db, old: TableSpec, new: TableSpec) -> TableSpec:
    """Add the new columns. Return the spec to store, which keeps those no longer declared."""
    name = new.name
    if old.kind != new.kind:
        raise BadInput(
            f"This home cites rows of {name!r} as {old.kind!r}. Keep cited_as = {old.kind!r}."
        )
    there = dict(store.rows("SELECT name, type FROM pragma_table_info(?)", name))
    for column in there.keys() & new.columns.keys():
        was, now = old.columns.get(column, new.columns[column]), new.columns[column]
        is_recoded = was != now and bool({was, now} & {list, dict})
        if is_recoded or there[column] != new.sql_type(column):
            raise BadInput(
                f"{name}.{column} has another type in this home. Give the new column a new name."
            )
    for column in (column for column in new.columns if column not in there):
        store.execute(f'ALTER TABLE {name} ADD COLUMN "{column}" {new.sql_type(column)}')
    _put_ended_last(store, name)
    kept = {c: kind for c, kind in old.columns.items() if c in there and c not in new.columns}
    if unknown := sorted(there.keys() - {*STANDARD_COLUMNS, *kept, *new.columns}):
        raise BadInput(f"The table {name!r} has a column {unknown[0]!r}. Declare it.")
    return replace(new, columns={**new.columns, **kept})


def _put_ended_last(store: Db, table: str) -> None:
    """Move `ended` to the end, since the columns after it count as filled in when a row ends."""
    if store.value("SELECT name FROM pragma_table_info(?) ORDER BY cid DESC", table) != "ended":
        store.execute(f"DROP INDEX IF EXISTS {table}_standing")
        store.execute(f"ALTER TABLE {table} RENAME COLUMN ended TO _ended")
        store.execute(f"ALTER TABLE {table} ADD COLUMN ended INTEGER")
        store.execute(f"UPDATE {table} SET ended = _ended WHERE _ended IS NOT NULL")
        store.execute(f"ALTER TABLE {table} DROP COLUMN _ended")
