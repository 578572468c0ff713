"""What a belief or a dream line rests on, as a tree that ends in entries and calls."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from actors.time import iso
from dreams.judgement import trail as judgement
from dreams.learning import trail as learning
from dreams.night import records
from habitat import sources
from habitat.errors import BadInput
from habitat.memory import beliefs, graph, query, words
from habitat.memory.catalog import Catalog
from habitat.memory.graph import Kind, Memory
from habitat.money.ledger import dollars
from habitat.records import journal
from habitat.store.db import Db

REFERENCE = re.compile(r"(?:([a-z]+):)?(\d{1,18})(?:\.(\d{1,4}))?")

_DEEPEST = 6
_MOST_FOUND = 3
# Each selects a time, a few words about the row, its text and its sources.
_ROWS = {
    "message": "SELECT time, 'from ' || origin || ' to ' || recipient, text, '[]' FROM messages",
    "action": "SELECT time, tool || ', ' || coalesce(outcome, 'open'),"
    " arguments || ' → ' || coalesce(substr(result, 1, 500), ''), '[]' FROM actions",
    "input": "SELECT coalesce(time, received), kind, substr(payload, 1, 500), '[]' FROM inputs",
    "document": "SELECT time, trim(agent || ' ' || path) || ', version ' || version || ', by '"
    " || origin, substr(text, 1, 500), sources FROM documents",
    "petition": "SELECT time, agent || '''s ' || kind || ', ' || subject || ', '"
    " || coalesce(outcome, 'waiting'), substr(text, 1, 500), (SELECT json_group_array(value) FROM"
    " (SELECT value FROM json_each(sources)"
    " UNION ALL SELECT value FROM json_each(coalesce(decided_by, '[]')))) FROM petitions",
    "vote": "SELECT time, origin || ' voted ' || iif(yes, 'yes', 'no'), text, sources FROM votes",
    "wish": "SELECT time, agent || '''s wish, ' || coalesce(outcome, 'open'), text, sources"
    " FROM wishes",
    "build": "SELECT time, 'a try at the skill ' || name || ', ' || coalesce(outcome, 'untested'),"
    " report, sources FROM builds",
}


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
    """Each thing is spelt out once, and only named after that."""

    def __init__(self, db: Db) -> None:
        self._db = db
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
        if kind == "dream":
            return self._dream(number, int(match[3]) if match[3] else None, depth)
        if kind == "memory" and (found := graph.several(self._db, [number])):
            return self._memory(found[number], depth)
        if kind == "call":
            return self._call(number)
        if judged := judgement.find(self._db, kind, number):
            grounds = self._all(judged.sources, depth)
            return Node(reference, judged.about, iso(judged.time), judged.text, sources=grounds)
        if learnt := learning.find(self._db, kind, number):
            grounds = self._all(learnt.sources, depth)
            told = learnt.about, iso(learnt.time), learnt.text, learnt.history
            return Node(reference, *told, sources=grounds)
        if kind in _ROWS and (row := self._db.row(f"{_ROWS[kind]} WHERE id = ?", number)):
            grounds = self._all(sources.unpack(row[3]), depth)
            return Node(reference, row[1], iso(row[0]), row[2], sources=grounds)
        return None

    def _memory(self, memory: Memory, depth: int) -> Node:
        db = self._db
        self._seen.add(memory.name)
        about = filter(None, (memory.kind, memory.status, memory.evidence, memory.shelved))
        node = Node(
            memory.name, f"{memory.agent}'s {', '.join(about)}", iso(memory.time), memory.text
        )
        cited = [] if memory.file else list(memory.sources)
        cited += [source for entry in beliefs.grounds(db, memory.id) for source in entry.sources]
        for standing in graph.standings(db, memory.id):
            stood = ", ".join(filter(None, (standing.status, standing.evidence, standing.shelved)))
            grounds = sources.unpack(standing.packed_sources)
            by = f" [{', '.join(grounds)}]" if grounds else ""
            node.history.append(f"{iso(standing.time)} {stood}: {standing.reason}{by}")
            cited += [source for source in grounds if not source.startswith("memory:")]
        if memory.file:  # Its sources are ids in that file, whatever they look like.
            said = f"imported from {memory.file}" + (memory.speaker and f", by {memory.speaker}")
            time = None if memory.happened is None else iso(memory.happened)
            node.sources = [Node(source, said, time) for source in memory.sources]
            supports = graph.links(db, "head = ? AND kind = ? ORDER BY id", memory.id, "supports")
            cited += [f"memory:{link.tail}" for link in supports]
        node.sources += self._all(cited, depth)
        earlier = [
            m for m in graph.predecessors(db, memory.id) if m.status and m.name not in self._seen
        ]
        node.replaces = self._all((m.name for m in earlier), depth)
        if memory.successor and f"memory:{memory.successor}" not in self._seen:
            node.replaced_by = self._all([f"memory:{memory.successor}"], depth)
        return node

    def _entry(self, agent: str, number: int, depth: int) -> Node | None:
        if number >= 2**63 or (entry := journal.find(self._db, agent, number)) is None:
            return None
        node = Node(entry.id, f"journal entry, on {entry.trigger}", iso(entry.time), entry.text)
        for source in entry.sources:  # What a wake read rests on earlier wakes, and so on for ever.
            was_read = sources.parse_entry_id(source) or source.startswith(learning.TOLD_TO_A_WAKE)
            if depth > 0 and was_read:
                node.sources.append(Node(source, "read in that wake"))
            else:
                node.sources += self._all([source], depth)
        return node

    def _dream(self, dream: int, line: int | None, depth: int) -> Node | None:
        row = self._db.row("SELECT time, agent, night, sources FROM dreams WHERE id = ?", dream)
        lines = records.lines_of(self._db, dream)
        if row is None or not (line is None or 1 <= line <= len(lines)):
            return None
        time, agent, night, packed = row
        about = f"{agent}'s dream of {night}"
        if line is None:
            parts = self._all((f"dream:{dream}.{n + 1}" for n in range(len(lines))), depth)
            return Node(f"dream:{dream}", about, iso(time), sources=parts)
        part, text, cited = lines[line - 1]
        grounds = self._all((*cited, *sources.unpack(packed)), depth)
        return Node(f"dream:{dream}.{line}", f"{about}, {part}", iso(time), text, sources=grounds)

    def _call(self, call: int) -> Node | None:
        row = self._db.row("SELECT time, process, model, micro_usd FROM calls WHERE id = ?", call)
        if row is None:
            return None
        return Node(f"call:{call}", f"{row[1]} on {row[2]}, {dollars(row[3] or 0)}", iso(row[0]))


def saying(db: Db, agent: str, text: str) -> list[str]:
    """The newest rules, beliefs and dream lines with all these words; failing those, entries."""
    wanted = words.terms(text[: query.LONGEST])
    catalog = Catalog.of(db, agent)
    holding = list(map(set, catalog.holding(db, wanted)))
    places = sorted(set.intersection(*holding), reverse=True) if holding else []
    distilled = (graph.get(db, int(catalog.ids[p])) for p in places if catalog.derived[p])
    found = [*learning.saying(db, agent, text[: query.LONGEST])]
    found += [*islice((m.name for m in distilled if m.kind != Kind.ENTITY), _MOST_FOUND)]
    found += islice(_dream_lines(db, agent, set(wanted)), _MOST_FOUND)
    return found or [f"memory:{catalog.ids[place]}" for place in places[:_MOST_FOUND]]


def _dream_lines(db: Db, agent: str, wanted: set[str]) -> Iterator[str]:
    for (dream,) in db.rows("SELECT id FROM dreams WHERE agent = ? ORDER BY night DESC", agent):
        for number, line in enumerate(records.lines_of(db, dream), 1):
            as_in_the_file = f"{line.text} {' '.join(line.sources)}"
            if wanted and wanted.issubset(words.terms(as_in_the_file)):
                yield f"dream:{dream}.{number}"
