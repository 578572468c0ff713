"""The memories that an agent has gained lately, so that those who follow them need no query."""

from typing import TypeAlias

from actors.time import Instant
from habitat.store.db import Cache, Db

Addition: TypeAlias = tuple[
    int, str, str, int | None, int | None, int, int, str, str | None, str | None
]
_SELECT = (
    "SELECT id, kind, speaker, happened, follows, terms, traits, text, file, evidence"
    " FROM memories WHERE agent = ? AND id > ? ORDER BY id"
)
_MOST_UNREAD = 200
_BY_AGENT = Cache[dict[str, "Additions"]](lambda _: {})


class Additions:
    def __init__(self, agent: str) -> None:
        self._agent = agent
        self._read_through: int | None = None
        self._unread: list[Addition] = []
        self.waiting: list[Instant] | None = None
        """When the first entries that wait for the keeper came. None if that must be looked up."""

    @staticmethod
    def of(db: Db, agent: str) -> "Additions":
        if (additions := _BY_AGENT.of(db).get(agent)) is None:
            additions = _BY_AGENT.of(db)[agent] = Additions(agent)
        return additions

    def add(self, addition: Addition, waits_from: Instant | None) -> None:
        if waits_from is not None and self.waiting is not None:
            self.waiting.append(waits_from)
        self._unread.append(addition)
        if len(self._unread) > _MOST_UNREAD:
            self._read_through, self._unread = None, []

    def take(self, db: Db, after: int) -> list[Addition]:
        """Return all memories that came after this one, oldest first."""
        is_known = after == self._read_through
        rows = self._unread if is_known else db.rows(_SELECT, self._agent, after)
        self._read_through, self._unread = rows[-1][0] if rows else after, []
        return rows
