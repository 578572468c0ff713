"""What a row rests on, as a tree that ends in entries and calls."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from actors.time import iso
from habitat import sources
from habitat.errors import BadInput
from habitat.records import journal
from habitat.store import declared
from habitat.store.db import Db
from habitat.store.sql_table import Search, Trail

REFERENCE = re.compile(r"(?:([a-z-]+):)?(\d{1,18})(?:\.(\d{1,4}))?")

_DEEPEST = 6
_MOST_FOUND = 3


@dataclass(slots=True)
class Node:
    id: str
    about: str
    time: str | None = None
    text: str | None = None
    history: list[str] = field(default_factory=list)
    sources: list["Node"] = field(default_factory=list)
    replaces: list["Node"] = field(default_factory=list)
    replaced_by: list["Node"] = field(default_factory=list)


class Tracer:
    """Builds trees of sources. Each row is shown in full once, and only named after that."""

    def __init__(self, db: Db) -> None:
        self._db = db
        self._kinds = declared.kinds_of(db)
        self._seen: set[str] = set()

    def trace(self, reference: str) -> Node:
        if (node := self._node(reference, 0)) is None:
            raise BadInput(
                f"There is no {reference[:60]!r}. Name a memory (12), a dream (dream:3), one of "
                "its lines (dream:3.2) or an entry (Zara#4); or an agent, and words to look for."
            )
        return node

    def _all(self, references: Iterable[str], depth: int) -> list[Node]:
        return [self._node(r, depth + 1) or Node(r, "a source") for r in dict.fromkeys(references)]

    def _node(self, reference: str, depth: int) -> Node | None:
        if reference in self._seen or depth > _DEEPEST:
            return Node(reference, "see above" if reference in self._seen else "not followed")
        self._seen.add(reference)
        if entry := sources.parse_entry_id(reference):
            return self._entry(*entry, depth)
        if not (match := REFERENCE.fullmatch(reference)):
            return None
        kind, number = match[1] or "memory", int(match[2])
        if kind not in self._kinds:
            return None
        _, cited = self._kinds[kind]
        if match[3] is None:
            name, trail = f"{kind}:{number}", cited.trail(self._db, number)
        else:
            name = f"{kind}:{number}.{int(match[3])}"
            trail = cited.part(self._db, number, int(match[3])) if cited.part else None
        return None if trail is None else self._followed(name, trail, depth)

    def _followed(self, name: str, trail: Trail, depth: int) -> Node:
        self._seen.add(name)
        node = _shown(name, trail)
        node.sources = [_shown(source, said) for source, said in trail.imported.items()]
        node.sources += self._all(trail.sources, depth)
        node.replaces = self._all([r for r in trail.replaces if r not in self._seen], depth)
        node.replaced_by = self._all([r for r in trail.replaced_by if r not in self._seen], depth)
        return node

    def _entry(self, agent: str, number: int, depth: int) -> Node | None:
        if number >= 2**63 or (entry := journal.find(self._db, agent, number)) is None:
            return None
        node = Node(entry.id, f"journal entry, on {entry.trigger}", iso(entry.time), entry.text)
        for source in entry.sources:  # What a wake read rests on earlier wakes, and so on for ever.
            if depth > 0 and self._is_shown_to_wakes(source):
                node.sources.append(Node(source, "read in that wake"))
            else:
                node.sources += self._all([source], depth)
        return node

    def _is_shown_to_wakes(self, source: str) -> bool:
        if known := self._kinds.get(source.partition(":")[0]):
            return known[1].is_shown_to_wakes
        return sources.parse_entry_id(source) is not None


def _shown(name: str, trail: Trail) -> Node:
    time = None if trail.time is None else iso(trail.time)
    return Node(name, trail.about, time, trail.text, list(trail.history))


def saying(db: Db, agent: str, text: str) -> list[str]:
    """Return the agent's newest rows of each searchable kind that hold all these words.

    A later feature builds on the earlier ones, so its rows come first: rules, beliefs, dream lines.
    """

    def found_by(searches: Iterable[Search | None]) -> list[str]:
        found = (islice(search(db, agent, text), _MOST_FOUND) for search in searches if search)
        return [name for names in found for name in names]

    kinds = [table.cited for table in declared.tables_of(db).values() if table.cited][::-1]
    return found_by(c.search for c in kinds) or found_by(c.last_resort for c in kinds)
