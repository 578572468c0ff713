"""The tables of payments and bounties. They are the home's books, so no pod takes them."""

from actors.time import iso
from habitat.store.export_tables import STAMP, selected
from habitat.store.sql_table import Cited, Forgetting, SqlTable, trail_from

_OUTCOME = "coalesce(outcome, 'open') AS outcome"

TABLES = (
    SqlTable(
        "payments",
        exports=(
            selected(
                "payments",
                "A payment or a refund from outside",
                (
                    *STAMP,
                    "sender",
                    "key",
                    "kind",
                    "refund",
                    "currency",
                    "amount AS micro_amount",
                    "micro_usd",
                    "problem",
                    "text",
                    "sources",
                ),
            ),
        ),
        forgetting=Forgetting(is_own_words=True, names=("sender", "key")),
    ),
    SqlTable(
        "bounties",
        exports=(
            selected(
                "bounties",
                "A reward on offer",
                (
                    "id",
                    "time",
                    "origin AS poster",
                    "micro_usd",
                    _OUTCOME,
                    "winner",
                    "text",
                    "sources",
                    "expires",
                ),
                decode={"expires": iso},
            ),
        ),
        cited=Cited(
            "bounty",
            trail_from(
                "SELECT time, origin || '''s bounty, ' || coalesce(outcome, 'open'), text, sources"
                " FROM bounties"
            ),
        ),
        forgetting=Forgetting(is_own_words=True, names=("winner",)),
    ),
    SqlTable(
        "claims",
        exports=(
            selected(
                "claims",
                "A claim on a bounty",
                ("id", "time", "origin AS agent", "bounty", _OUTCOME, "text", "sources"),
            ),
        ),
        cited=Cited(
            "claim",
            trail_from(
                "SELECT time, origin || '''s claim, ' || coalesce(outcome, 'open'), text,"
                " json_insert(sources, '$[#]', 'bounty:' || bounty) FROM claims"
            ),
        ),
        forgetting=Forgetting(is_own_words=True),
    ),
)
