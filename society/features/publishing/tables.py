"""The table of published works."""

from collections.abc import Sequence
from typing import Any

from habitat.store.db import Txn
from habitat.store.export_tables import STAMP
from habitat.store.sql_table import Arrival, Carried, Cited, Forgetting, SqlTable, trail_from
from society.features.publishing import records

_STATE = "iif(ended IS NULL, 'standing', 'gone')"


def _renew_slugs(txn: Txn, _: Sequence[int]) -> None:
    """Make each address from its title again, since it spells out the old one."""
    for row, title in txn.rows("SELECT id, title FROM works"):
        txn.execute("UPDATE works SET slug = ? WHERE id = ?", records.slug_of(title), row)


def _work_arrives(row: dict[str, Any], _: Arrival) -> None:
    row["slug"] = records.slug_of(row["title"])  # It names a file.


TABLES = (
    SqlTable(
        "works",
        meaning="A version of a published work",
        exported=(*STAMP, "slug", "kind", "title", f"{_STATE} AS state", "text", "sources"),
        cited=Cited(
            "work",
            trail_from(
                "works",
                f"agent || '''s ' || kind || ', ' || {_STATE}",
                text="title || ': ' || substr(text, 1, 500)",
            ),
        ),
        forgetting=Forgetting(
            is_own_words=True,
            names=("slug",),
            ends_if="text = '' OR title = ''",
            after=_renew_slugs,
        ),
        pod=Carried(arrive=_work_arrives),
    ),
)
