"""The table that this feature gives to `society export`: notes, and messages in channels."""

import json
from collections.abc import Iterator, Mapping

from actors.time import iso
from habitat.store.db import Db
from habitat.store.export_tables import Row, Table, selected

_DELIVERY = (
    "(SELECT coalesce('failed: ' || failure, 'sent') FROM channel_receipts"
    " WHERE message = messages.id) AS delivery"
)
_STORED = selected(
    (
        *("id", "time", "origin AS sender", "recipient", "text", "sources", "channel", "room"),
        *("thread", "name", "reply_to", "mentions", "chain", "said", _DELIVERY),
    ),
    "messages",
)


def _messages(db: Db) -> Iterator[Row]:
    for row in _STORED.rows(db):
        said = row["said"] and iso(row["said"])
        yield {**row, "mentions": json.loads(row["mentions"] or "[]"), "said": said}


TABLES: Mapping[str, Table] = {"messages": Table(_STORED.fields, _messages)}
