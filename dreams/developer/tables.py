"""The tables of wishes for skills, and of the tries at them."""

from habitat.store.export_tables import STAMP, selected
from habitat.store.sql_table import Carried, Cited, Forgetting, SqlTable, trail_from

TABLES = (
    SqlTable(
        "wishes",
        exports=(
            selected(
                "wishes",
                "A wish for a skill",
                (*STAMP, "text", "coalesce(outcome, 'open') AS outcome", "sources"),
            ),
        ),
        cited=Cited(
            "wish",
            trail_from(
                "SELECT time, agent || '''s wish, ' || coalesce(outcome, 'open'), text, sources"
                " FROM wishes"
            ),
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
                "SELECT time, 'a try at the skill ' || name || ', '"
                " || coalesce(outcome, 'untested'), report, sources FROM builds"
            ),
        ),
        pod=Carried(owner=None, refers={"wish": "wishes"}),
    ),
)
