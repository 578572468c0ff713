"""The table that this feature adds to `society export`."""

from collections.abc import Mapping

from habitat.store.export_tables import Table, selected

TABLES: Mapping[str, Table] = {
    "works": selected(
        (
            *("id", "time", "agent", "slug", "kind", "title"),
            *("iif(ended IS NULL, 'standing', 'gone') AS state", "text", "sources"),
        ),
        "works",
    )
}
