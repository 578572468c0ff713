"""The table of votes on proposed rules."""

from habitat.store.export_tables import selected
from habitat.store.sql_table import Cited, SqlTable, trail_from

TABLES = (
    SqlTable(
        "votes",
        exports=(
            selected(
                "votes",
                "A vote on a proposed rule",
                ("id", "time", "origin AS agent", "petition", "yes", "text", "sources"),
                decode={"yes": bool},
            ),
        ),
        cited=Cited(
            "vote",
            trail_from(
                "SELECT time, origin || ' voted ' || iif(yes, 'yes', 'no'), text, sources"
                " FROM votes"
            ),
            distrust=None,
        ),
    ),
)
