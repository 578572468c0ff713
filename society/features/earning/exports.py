"""The tables that this feature adds to `society export`."""

from collections.abc import Mapping

from actors.time import iso
from habitat.store.export_tables import Table, selected

_TEXT = ("text", "sources")

TABLES: Mapping[str, Table] = {
    "payments": selected(
        (
            *("id", "time", "agent", "sender", "key", "kind", "refund", "currency"),
            *("amount AS micro_amount", "micro_usd", "problem", *_TEXT),
        ),
        "payments",
    ),
    "bounties": selected(
        (
            *("id", "time", "origin AS poster", "micro_usd"),
            *("coalesce(outcome, 'open') AS outcome", "winner", *_TEXT),
        ),
        "bounties",
        expires=lambda db, row: iso(
            db.value("SELECT expires FROM bounties WHERE id = ?", row["id"])
        ),
    ),
    "claims": selected(
        ("id", "time", "origin AS agent", "bounty", "coalesce(outcome, 'open') AS outcome", *_TEXT),
        "claims",
    ),
}
