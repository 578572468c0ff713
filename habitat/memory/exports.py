"""Memory in forms that other programs read: rows of JSON, and GraphML."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from actors.time import iso
from habitat.memory import graph
from habitat.memory.graph import Memory, MemoryKind, Relation
from habitat.store.db import Db

FIELDS = (
    *("id", "time", "agent", "kind", "text", "status", "evidence", "held_from", "held_until"),
    *("shelved", "successor", "speaker", "happened", "origin", "file", "sources"),
)

_PAGE = 1_000
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def row(db: Db, memory: Memory) -> dict[str, Any]:
    """A belief held from when it was formed, or last revived, until it was overturned."""
    held_from = held_until = None
    for standing in graph.standings(db, memory.id) if memory.status else ():
        if standing.status in (graph.BeliefStatus.MISTAKEN, graph.BeliefStatus.SUPERSEDED):
            held_until = held_until or iso(standing.time)
        elif held_from is None or held_until is not None:
            held_from, held_until = iso(standing.time), None
    values = memory._asdict() | {
        "time": iso(memory.time),
        "happened": None if memory.happened is None else iso(memory.happened),
        "held_from": held_from,
        "held_until": held_until,
        "sources": memory.sources,
    }
    return {field: values[field] for field in FIELDS}


def beliefs(db: Db) -> Iterator[Mapping[str, Any]]:
    """Every memory, raw entries too, as it stands now."""
    last = 0
    while page := graph.select(db, "m.id > ? ORDER BY m.id LIMIT ?", last, _PAGE):
        yield from (row(db, memory) for memory in page)
        last = page[-1].id


def graphml(db: Db, agent: str) -> Iterator[str]:
    """Lines. The order of turns, and what replaced what, are edges too."""
    import networkx

    web: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for memory in graph.select(db, "m.agent = ? ORDER BY m.id", agent):
        values = row(db, memory) | {"label": memory.text[:60], "sources": memory.packed_sources}
        del values["id"], values["successor"]
        web.add_node(memory.name, **{k: _NOT_XML.sub("\ufffd", v) for k, v in values.items() if v})
        if memory.follows:
            web.add_edge(
                f"memory:{memory.follows}", memory.name, kind=str(Relation.TEMPORAL), weight=1.0
            )
        if memory.successor and memory.kind != MemoryKind.ENTRY:
            web.add_edge(memory.name, f"memory:{memory.successor}", kind="replaced by", weight=1.0)
    for link in graph.links(db, "agent = ? ORDER BY id", agent):
        ends = f"memory:{link.tail}", f"memory:{link.head}"
        web.add_edge(*ends, kind=link.kind, weight=link.weight, sources=link.packed_sources)
    for number, (*_, attributes) in enumerate(web.edges(data=True)):
        attributes["id"] = f"edge:{number}"
    yield '<?xml version="1.0" encoding="utf-8"?>'
    yield from networkx.generate_graphml(web, named_key_ids=True, edge_id_from_attribute="id")
