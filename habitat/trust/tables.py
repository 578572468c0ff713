"""The tables of whom agents have met, and have been warned of."""

from typing import Any

from habitat.settings.trust import Level
from habitat.store.export_tables import STAMP, TEXT
from habitat.store.sql_table import Arrival, Carried, Cited, Forgetting, SqlTable, trail_from


def _contact_arrives(row: dict[str, Any], _: Arrival) -> None:
    if row["level"] == Level.TRUSTED:  # That is for the new home to grant.
        row["level"] = Level.KNOWN.value


TABLES = (
    SqlTable(
        "contacts",
        meaning="A level of trust in a contact",
        exported=(*STAMP, "contact", "channel", "level", *TEXT),
        cited=Cited(
            "contact",
            trail_from(
                "contacts",
                "agent || '''s contact ' || contact || ', ' || coalesce(level, 'met')",
                text="nullif(text, '')",
            ),
        ),
        forgetting=Forgetting(is_own_words=True, names=("contact", "channel")),
        pod=Carried(
            only="origin != 'operator' OR level IN ('blocked', 'suspect')", arrive=_contact_arrives
        ),
    ),
    SqlTable(
        "warnings",
        meaning="An agent's warning about a contact",
        exported=("id", "time", "contact", *TEXT),
        cited=Cited("warning", trail_from("warnings", "origin || '''s warning about ' || contact")),
        forgetting=Forgetting(is_own_words=True, names=("contact",)),
    ),
)
