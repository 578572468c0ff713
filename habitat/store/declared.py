"""Every table that a home has a declaration for. Nothing here runs a plugin's code."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from habitat import program
from habitat.errors import BadInput, Failure
from habitat.store.db import FILE_NAME, Cache, Db
from habitat.store.export_tables import Export
from habitat.store.sql_table import Arrival, Carried, Cited, Forgetting, SqlTable, Trail
from habitat.store.table_spec import IdOf, Prose, TableSpec
from habitat.text import to_json


@cache
def built_in() -> Mapping[str, SqlTable]:
    """Return the tables that the migrations make, in the order of their features."""
    declared = (table for feature in program.features() for table in feature.tables)
    return {table.name: table for table in declared if isinstance(table, SqlTable)}


def stored_specs(db: Db) -> dict[str, TableSpec]:
    rows = db.rows("SELECT spec FROM main.table_specs ORDER BY name")
    try:
        return {spec.name: spec for spec in (TableSpec.from_json(text) for (text,) in rows)}
    except (BadInput, AttributeError, KeyError, TypeError, ValueError):
        raise Failure(
            f"{FILE_NAME} is damaged: a row of table_specs declares no table. To go back to a "
            "backup: society restore HOME"
        ) from None


def tables_of(db: Db) -> Mapping[str, SqlTable]:
    """Return the built-in tables, and then those whose TableSpec the home has stored."""
    return _TABLES.of(db)


def kinds_of(db: Db) -> Mapping[str, tuple[str, Cited]]:
    """Return the table, and how it is cited, for each kind of source."""
    return _KINDS.of(db)


def exports_of(db: Db | None) -> dict[str, Export]:
    """Return the tables of `society export`. With no store, return the built-in ones."""
    if db is None:
        declared = (table for feature in program.features() for table in feature.tables)
        tables = [each if isinstance(each, SqlTable) else _in_full(each) for each in declared]
    else:
        tables = list(tables_of(db).values())
    return {export.name: export for table in tables for export in table.exports}


def _load(db: Db) -> Mapping[str, SqlTable]:
    stored = {name: _in_full(spec) for name, spec in stored_specs(db).items()}
    return {**built_in(), **stored, **built_in()}  # A stored spec never replaces a built-in one.


_TABLES = Cache(_load)
_KINDS = Cache[Mapping[str, tuple[str, Cited]]](
    lambda db: {t.cited.kind: (t.name, t.cited) for t in [*tables_of(db).values()][::-1] if t.cited}
)


def _in_full(spec: TableSpec) -> SqlTable:
    own = [f'"{column}"' for column in spec.columns]
    prose = [f'"{column}"' for column, kind in spec.columns.items() if kind is Prose]
    forgetting = Forgetting(
        is_own_words=True,
        prose=tuple(spec.columns),
        has_prose_keys=True,
        ends_if=" || ".join(f"ifnull({c}, '')" for c in prose) + " = ''" if prose else "",
    )
    ids = {column: kind.table for column, kind in spec.columns.items() if isinstance(kind, IdOf)}
    return SqlTable(
        spec.name,
        meaning=spec.meaning,
        exported=("id", "time", "agent", *own, "origin", "sources", "ended IS NOT NULL AS ended"),
        decode={"ended": bool, **{c: partial(spec.decoded, c) for c in spec.columns}},
        cited=Cited(spec.kind, partial(_trail, spec)),
        forgetting=forgetting,
        pod=Carried(mentions=ids, arrive=partial(_check_values, spec)) if spec.in_pod else None,
    )


def _trail(spec: TableSpec, db: Db, row_id: int) -> Trail | None:
    if (row := spec.find(db, row_id)) is None:
        return None
    about, sources = [f"{row.agent or row.origin}'s {spec.kind}"], list(row.sources)
    for column, kind in spec.columns.items():
        if (value := row[column]) is None:
            continue
        other = tables_of(db).get(kind.table) if isinstance(kind, IdOf) else None
        if other and other.cited:
            sources.append(f"{other.cited.kind}:{value}")
        elif kind is not Prose:
            about.append(f"{column} {to_json(value):.100}")
    prose = (row[column] for column, kind in spec.columns.items() if kind is Prose)
    return Trail(row.time, ", ".join(about), "\n".join(filter(None, prose)) or None, sources)


def _check_values(spec: TableSpec, row: dict[str, Any], _: Arrival) -> None:
    """Raise ValueError or TypeError for a value that its column's type does not allow."""
    for column in spec.columns.keys() & row.keys():
        spec.encoded(column, spec.decoded(column, row[column]))
