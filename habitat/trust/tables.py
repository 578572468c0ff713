"""The tables of whom agents have met, and have been warned of."""

from typing import Any

from habitat.settings.trust import Level
from habitat.store.export_tables import STAMP, TEXT, selected
from habitat.store.sql_table import Arrival, Carried, Cited, Forgetting, SqlTable, trail_from


def _contact_arrives(row: dict[str, Any], _: Arrival) -> None:
    if row["level"] == Level.TRUSTED:  # That is for the new home to grant.
        row["level"] = Level.KNOWN.value


TABLES = (
    SqlTable(
        "contacts",
        exports=(
            selected(
                "contacts",
                "A level of trust in a contact",
                (*STAMP, "contact", "channel", "level", *TEXT),
            ),
        ),
        cited=Cited(
            "contact",
            trail_from(
                "SELECT time, agent || '''s contact ' || contact || ', ' || coalesce(level, 'met'),"
                " nullif(text, ''), sources FROM contacts"
            ),
        ),
        forgetting=Forgetting(is_own_words=True, names=("contact", "channel")),
        pod=Carried(
            only="origin != 'operator' OR level IN ('blocked', 'suspect')", arrive=_contact_arrives
        ),
    ),
    SqlTable(
        "warnings",
        exports=(
            selected(
                "warnings", "An agent's warning about a contact", ("id", "time", "contact", *TEXT)
            ),
        ),
        cited=Cited(
            "warning",
            trail_from(
                "SELECT time, origin || '''s warning about ' || contact, text, sources"
                " FROM warnings"
            ),
        ),
        forgetting=Forgetting(is_own_words=True, names=("contact",)),
    ),
)
