"""Small values that change: cursors, due times, counters. Each change is a new version."""

import hashlib
from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from habitat.store.db import Cache, Db, Txn

T = TypeVar("T")

EVERYONE = ""
"""The owner of what belongs to the society and to no agent."""
_VALUES: dict[str, Cache[dict[str, Any]]] = {}
"""By key, so that two slots of one key share their values."""


class Slot(Generic[T]):
    """One named value for each owner. Values are shared with the cache, so never mutate one."""

    def __init__(self, key: str, shape: Any, default: T) -> None:
        self.key = key
        self._values = _VALUES.setdefault(key, Cache(lambda _: {}))
        self._shape = shape
        self._default = default

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self._shape)

    @cached_property
    def _encode(self) -> Callable[[T], bytes]:
        return self._adapter.serializer.to_json

    def get(self, db: Db, owner: str = EVERYONE) -> T:
        try:
            value: T = db.caches[self._values][owner]  # A wake does this hundreds of times.
        except KeyError:
            stored = db.value(
                "SELECT value FROM state WHERE owner = ? AND key = ? ORDER BY txn DESC LIMIT 1",
                owner,
                self.key,
            )
            value = self._default if stored is None else self.parse(stored)
            self._values.of(db)[owner] = value
        return value

    def parse(self, text: str) -> T:
        """Return the value that this JSON stands for, or raise ValueError."""
        return self._adapter.validate_json(text)

    def changed_in(self, db: Db, owner: str) -> int | None:
        """Return the number of the last transaction that changed the owner's value."""
        last = "SELECT max(txn) FROM state WHERE owner = ? AND key = ?"
        number: int | None = db.value(last, owner, self.key)
        return number

    def set(self, txn: Txn, owner: str, value: T) -> None:
        if value != self.get(txn, owner):
            text = str(value) if type(value) is int else self._encode(value).decode()
            txn.execute("REPLACE INTO state VALUES (?, ?, ?, ?)", owner, self.key, txn.number, text)
            txn.caches[self._values][owner] = value
            txn.touched.add(("state", owner, self.key))


def draw(seed: int, actor: str, counter: int) -> int:
    """A 31-bit random number that depends on nothing else, so a restart draws the same."""
    digest = hashlib.blake2b(f"{seed}/{actor}/{counter}".encode(), digest_size=4).digest()
    return int.from_bytes(digest) >> 1
