"""The tables of what waits for the operator, and of what was granted. No pod takes either."""

import json

from habitat.store.export_tables import STAMP, selected
from habitat.store.sql_table import Cited, SqlTable, trail_from

TABLES = (
    SqlTable(
        "petitions",
        other_exports=(
            selected(
                "inbox",
                "An item for the operator",
                (
                    *STAMP,
                    "kind",
                    "subject",
                    "text",
                    "reason",
                    "coalesce(outcome, 'waiting') AS outcome",
                    "answer",
                    "sources",
                    "decided_by",
                ),
                source="petitions",
                decode={"decided_by": lambda packed: json.loads(packed or "[]")},
            ),
        ),
        cited=Cited(
            "petition",
            trail_from(
                "petitions",
                "agent || '''s ' || kind || ', ' || subject || ', '"
                " || coalesce(outcome, 'waiting')",
                text="substr(text, 1, 500)",
                sources="(SELECT json_group_array(value) FROM (SELECT value FROM json_each(sources)"
                " UNION ALL SELECT value FROM json_each(coalesce(decided_by, '[]'))))",
            ),
        ),
    ),
    SqlTable("permits"),
)
