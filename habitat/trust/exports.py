"""The tables that this feature adds to `society export`."""

from collections.abc import Mapping

from habitat.store.export_tables import Table, selected

_TEXT = ("text", "origin", "sources")

TABLES: Mapping[str, Table] = {
    "contacts": selected(
        ("id", "time", "agent", "contact", "channel", "level", *_TEXT), "contacts"
    ),
    "warnings": selected(("id", "time", "contact", *_TEXT), "warnings"),
    "exposures": selected(("id", "time", "agent", "wake", "call", "kind", "origin"), "exposures"),
}
