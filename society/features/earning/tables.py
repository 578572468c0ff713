"""The tables of payments and bounties. They are the home's books, so no pod takes them."""

from actors.time import iso
from habitat.store.export_tables import STAMP
from habitat.store.sql_table import Cited, Forgetting, SqlTable, trail_from

_OUTCOME = "coalesce(outcome, 'open') AS outcome"

TABLES = (
    SqlTable(
        "payments",
        meaning="A payment or a refund from outside",
        exported=(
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
        forgetting=Forgetting(is_own_words=True, names=("sender", "key")),
    ),
    SqlTable(
        "bounties",
        meaning="A reward on offer",
        exported=(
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
        cited=Cited(
            "bounty",
            trail_from("bounties", "origin || '''s bounty, ' || coalesce(outcome, 'open')"),
        ),
        forgetting=Forgetting(is_own_words=True, names=("winner",)),
    ),
    SqlTable(
        "claims",
        meaning="A claim on a bounty",
        exported=("id", "time", "origin AS agent", "bounty", _OUTCOME, "text", "sources"),
        cited=Cited(
            "claim",
            trail_from(
                "claims",
                "origin || '''s claim, ' || coalesce(outcome, 'open')",
                sources="json_insert(sources, '$[#]', 'bounty:' || bounty)",
            ),
        ),
        forgetting=Forgetting(is_own_words=True),
    ),
)
