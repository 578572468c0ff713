"""What goes into a pod, as the features declare it."""

from habitat import registry
from habitat.store import declared
from habitat.store.db import Db
from habitat.store.sql_table import Carried, Cursor


def tables(db: Db) -> dict[str, Carried]:
    return {name: table.pod for name, table in declared.tables_of(db).items() if table.pod}


def cursors() -> dict[str, Cursor]:
    """Return each by the key of its slot."""
    return {
        cursor.slot.key: cursor for feature in registry.built_in() for cursor in feature.cursors
    }
