"""The memories that an agent has gained lately, so that those who follow them need no query."""

from typing import TypeAlias

from habitat.store.db import Db

Addition: TypeAlias = tuple[int, str, str, int | None, int | None, int, int, str, str | None]
_SELECT = (
    "SELECT id, kind, speaker, happened, follows, terms, traits, text, file"
    " FROM memories WHERE agent = ? AND id > ? ORDER BY id"
)
_MOST_UNREAD = 200


class Additions:
    def __init__(self, agent: str) -> None:
        self.count = 0
        """Since the cache was last emptied."""
        self._agent = agent
        self._read_through: int | None = None
        self._unread: list[Addition] = []

    @staticmethod
    def of(db: Db, agent: str) -> "Additions":
        try:
            additions: Additions = db.cache[Additions][agent]
        except KeyError:
            additions = db.cache.setdefault(Additions, {})[agent] = Additions(agent)
        return additions

    def add(self, addition: Addition) -> None:
        self.count += 1
        self._unread.append(addition)
        if len(self._unread) > _MOST_UNREAD:
            self._read_through, self._unread = None, []

    def take(self, db: Db, after: int) -> list[Addition]:
        """All that came after a memory, oldest first."""
        is_known = after == self._read_through
        rows = self._unread if is_known else db.rows(_SELECT, self._agent, after)
        self._read_through, self._unread = rows[-1][0] if rows else after, []
        return rows
