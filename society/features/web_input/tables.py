"""The tables of what feeds and webhooks have brought."""

from habitat.store.export_tables import TEXT, selected
from habitat.store.sql_table import Cited, Forgetting, InFork, SqlTable, trail_from

TABLES = (
    SqlTable(
        "items",
        exports=(
            selected(
                "items", "An item of a feed, or a webhook's message", ("id", "time", "link", *TEXT)
            ),
        ),
        cited=Cited(
            "item",
            trail_from("SELECT time, 'from ' || origin, substr(text, 1, 500), sources FROM items"),
        ),
        forgetting=Forgetting(is_own_words=True, names=("key",), prose=("link",)),
    ),
    SqlTable("feed_marks", in_fork=InFork.EMPTIED),
)
