"""The tables of vouches, of the bridge and of deposited pods."""

from actors.time import iso
from habitat.store.sql_table import Carried, Cited, Forgetting, InFork, SqlTable, trail_from

TABLES = (
    SqlTable(
        "vouches",
        meaning="A signature on a peer's journal",
        exported=("id", "time", "origin AS signer", "subject", "number", "sources", "chosen"),
        decode={"chosen": bool},
        pod=Carried(owner="subject"),
    ),
    SqlTable(
        "far_entries",
        meaning="A journal entry from across the bridge",
        exported=("id", "time", "origin", "number", "text", "sources", "written"),
        decode={"written": iso},
        cited=Cited("far", trail_from("far_entries", "'entry ' || number || ' of ' || origin")),
        forgetting=Forgetting(is_own_words=True),
    ),
    SqlTable("signatures", in_fork=InFork.KEPT_IF_WHOLE),
    SqlTable("bridge_peers", in_fork=InFork.EMPTIED),
    SqlTable("deposits", in_fork=InFork.EMPTIED),
)
