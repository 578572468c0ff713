"""A table of the history, and writing one as JSON Lines or CSV."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TextIO

from actors.time import iso
from habitat.store.db import Db
from habitat.text import to_json

Row = Mapping[str, Any]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_DECODERS: Mapping[str, Callable[[Any], Any]] = {
    "time": iso,
    "sources": json.loads,
    "paid": bool,
    "late": bool,
    "yes": bool,
    "passes": bool,
    **dict.fromkeys(("cues", "appraisal", "old"), json.loads),
    "decided_by": lambda packed: json.loads(packed or "[]"),
}


class Table(NamedTuple):
    fields: Sequence[str]
    rows: Callable[[Db], Iterable[Row]]


def write_json_lines(table: Table, db: Db, out: TextIO) -> None:
    out.writelines(to_json(row) + "\n" for row in table.rows(db))


def write_csv(table: Table, db: Db, out: TextIO) -> None:
    write_rows(table.fields, ([row[key] for key in table.fields] for row in table.rows(db)), out)


def write_rows(fields: Sequence[str], rows: Iterable[Iterable[object]], out: TextIO) -> None:
    writer = csv.writer(out)
    writer.writerow(map(cell, fields))
    writer.writerows(map(cell, row) for row in rows)


def cell(value: object) -> object:
    if isinstance(value, str):  # A spreadsheet would run it.
        return f"'{value}" if value.lstrip(" \n").startswith(_FORMULA_STARTS) else value
    return to_json(value) if isinstance(value, bool | list | tuple | dict) else value


def selected(columns: Sequence[str], source: str, **extra: Callable[[Db, Row], Any]) -> Table:
    """Each of `extra` is a field that is worked out from the row."""
    fields = [column.rpartition(" ")[2] for column in columns]

    def rows(db: Db) -> Iterator[Row]:
        for values in db.execute(f"SELECT {', '.join(columns)} FROM {source} ORDER BY id"):
            row = dict(zip(fields, values, strict=True))
            row |= {key: decode(row[key]) for key, decode in _DECODERS.items() if key in row}
            yield row | {field: find(db, row) for field, find in extra.items()}

    return Table([*fields, *extra], rows)
