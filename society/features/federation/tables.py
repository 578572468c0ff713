"""The tables of vouches, of the bridge and of deposited pods."""

from actors.time import iso
from habitat.store.export_tables import selected
from habitat.store.sql_table import Carried, Cited, Forgetting, InFork, SqlTable, trail_from

TABLES = (
    SqlTable(
        "vouches",
        exports=(
            selected(
                "vouches",
                "A signature on a peer's journal",
                ("id", "time", "origin AS signer", "subject", "number", "sources", "chosen"),
                decode={"chosen": bool},
            ),
        ),
        pod=Carried(owner="subject"),
    ),
    SqlTable(
        "far_entries",
        exports=(
            selected(
                "far_entries",
                "A journal entry from across the bridge",
                ("id", "time", "origin", "number", "text", "sources", "written"),
                decode={"written": iso},
            ),
        ),
        cited=Cited(
            "far",
            trail_from(
                "SELECT time, 'entry ' || number || ' of ' || origin, text, sources"
                " FROM far_entries"
            ),
        ),
        forgetting=Forgetting(is_own_words=True),
    ),
    SqlTable("signatures", in_fork=InFork.KEPT_IF_WHOLE),
    SqlTable("bridge_peers", in_fork=InFork.EMPTIED),
    SqlTable("deposits", in_fork=InFork.EMPTIED),
)
