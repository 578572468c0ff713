"""The `beliefs` table of `society export`."""

from collections.abc import Iterable, Mapping
from typing import Any

from habitat.store import Db

FIELDS = ("id", "time", "agent", "text")


def beliefs(db: Db) -> Iterable[Mapping[str, Any]]:
    return ()
