"""The table that this feature adds to `society export`."""

from collections.abc import Mapping

from habitat.store.export_tables import Table, selected

TABLES: Mapping[str, Table] = {
    "items": selected(("id", "time", "link", "text", "origin", "sources"), "items")
}
