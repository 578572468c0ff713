"""The table of votes on proposed rules."""

from habitat.store.sql_table import Cited, SqlTable, trail_from

TABLES = (
    SqlTable(
        "votes",
        meaning="A vote on a proposed rule",
        exported=("id", "time", "origin AS agent", "petition", "yes", "text", "sources"),
        decode={"yes": bool},
        cited=Cited(
            "vote",
            trail_from("votes", "origin || ' voted ' || iif(yes, 'yes', 'no')"),
            distrust=None,
        ),
    ),
)
