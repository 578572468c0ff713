"""The tables that this feature adds to `society export`."""

from collections.abc import Mapping

from actors.time import iso
from habitat.store.export_tables import Table, selected

TABLES: Mapping[str, Table] = {
    "vouches": selected(
        ("id", "time", "origin signer", "subject", "number", "sources"),
        "vouches",
        chosen=lambda db, row: bool(db.value("SELECT chosen FROM vouches WHERE id = ?", row["id"])),
    ),
    "far_entries": selected(
        ("id", "time", "origin", "number", "text", "sources"),
        "far_entries",
        written=lambda db, row: iso(
            db.value("SELECT written FROM far_entries WHERE id = ?", row["id"])
        ),
    ),
}
