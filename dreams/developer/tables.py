"""The tables of wishes for skills, and of the tries at them."""

from habitat.store.export_tables import STAMP
from habitat.store.sql_table import Carried, Cited, Forgetting, SqlTable, trail_from

TABLES = (
    SqlTable(
        "wishes",
        meaning="A wish for a skill",
        exported=(*STAMP, "text", "coalesce(outcome, 'open') AS outcome", "sources"),
        cited=Cited(
            "wish", trail_from("wishes", "agent || '''s wish, ' || coalesce(outcome, 'open')")
        ),
        forgetting=Forgetting(
            is_own_words=True, ends_if="text = ''", outcome={"outcome": "removed"}
        ),
        pod=Carried(),
    ),
    SqlTable(
        "builds",
        cited=Cited(
            "build",
            trail_from(
                "builds",
                "'a try at the skill ' || name || ', ' || coalesce(outcome, 'untested')",
                text="report",
            ),
        ),
        pod=Carried(owner=None, refers={"wish": "wishes"}),
    ),
)
