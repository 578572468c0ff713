"""The tables that the store itself keeps."""

from collections.abc import Iterator

from habitat.store import declared, past
from habitat.store.db import Db
from habitat.store.sql_table import Cited, Forgetting, InFork, SqlTable, trail_from


def _missing_tables(db: Db) -> Iterator[str]:
    for name in sorted(declared.stored_specs(db).keys() - past.tables(db).keys()):
        yield f"the table {name} is missing"


TABLES = (
    SqlTable("moments"),
    # A config is TOML, which `forget` rewrites key by key.
    SqlTable("state", forgetting=Forgetting(names=("owner", "key"), only="key != 'config'")),
    SqlTable(
        "inputs",
        cited=Cited(
            "input",
            trail_from(
                "inputs",
                "kind",
                text="substr(payload, 1, 500)",
                sources="'[]'",
                time="coalesce(time, received)",
            ),
            distrust=None,
        ),
        forgetting=Forgetting(only="kind != 'config'"),
    ),
    SqlTable("copies", in_fork=InFork.KEPT_WITH_FILES),
    SqlTable("runs", in_fork=InFork.KEPT_IF_WHOLE),
    SqlTable("circumstances", in_fork=InFork.KEPT),
    SqlTable("boots", in_fork=InFork.KEPT),
    SqlTable("seals", in_fork=InFork.KEPT),
    SqlTable("table_specs", in_fork=InFork.KEPT_BY_ANY_COPY),
    SqlTable("feature_versions", in_fork=InFork.KEPT_BY_ANY_COPY),
)
CHECKS = (_missing_tables,)
