"""The tables of what feeds and webhooks have brought."""

from habitat.store.export_tables import TEXT
from habitat.store.sql_table import Cited, Forgetting, InFork, SqlTable, trail_from

TABLES = (
    SqlTable(
        "items",
        meaning="An item of a feed, or a webhook's message",
        exported=("id", "time", "link", *TEXT),
        cited=Cited("item", trail_from("items", "'from ' || origin", text="substr(text, 1, 500)")),
        forgetting=Forgetting(is_own_words=True, names=("key",), prose=("link",)),
    ),
    SqlTable("feed_marks", in_fork=InFork.EMPTIED),
)
