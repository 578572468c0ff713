"""Memories as `society why` finds and follows them."""

from collections.abc import Iterator

from actors.time import iso
from habitat import sources
from habitat.memory import beliefs, graph, query, words
from habitat.memory.catalog import Catalog
from habitat.memory.graph import MemoryKind
from habitat.store.db import Db
from habitat.store.sql_table import Trail


def of_memory(db: Db, number: int) -> Trail | None:
    if (memory := graph.several(db, [number]).get(number)) is None:
        return None
    cited = [] if memory.file else list(memory.sources)
    cited += [source for entry in beliefs.grounds(db, memory.id) for source in entry.sources]
    history, imported = [], {}
    for standing in graph.standings(db, memory.id):
        stood = ", ".join(filter(None, (standing.status, standing.evidence, standing.shelved)))
        grounds = sources.unpack(standing.packed_sources)
        by = f" [{', '.join(grounds)}]" if grounds else ""
        history.append(f"{iso(standing.time)} {stood}: {standing.reason}{by}")
        cited += [source for source in grounds if not source.startswith("memory:")]
    if memory.file:  # Its sources are ids in that file, whatever they look like.
        said = f"imported from {memory.file}" + (memory.speaker and f", by {memory.speaker}")
        imported = dict.fromkeys(memory.sources, Trail(memory.happened, said))
        supports = graph.links(db, "head = ? AND kind = ? ORDER BY id", memory.id, "supports")
        cited += [f"memory:{link.tail}" for link in supports]
    about = filter(None, (memory.kind, memory.status, memory.evidence, memory.shelved))
    return Trail(
        time=memory.time,
        about=f"{memory.agent}'s {', '.join(about)}",
        text=memory.text,
        sources=cited,
        history=history,
        imported=imported,
        replaces=[m.name for m in graph.predecessors(db, memory.id) if m.status],
        replaced_by=[f"memory:{memory.successor}"] if memory.successor else [],
    )


def beliefs_saying(db: Db, agent: str, text: str) -> Iterator[str]:
    catalog = Catalog.of(db, agent)
    places = (place for place in _holding(db, catalog, text) if catalog.derived[place])
    distilled = (graph.get(db, int(catalog.ids[place])) for place in places)
    return (memory.name for memory in distilled if memory.kind != MemoryKind.ENTITY)


def memories_saying(db: Db, agent: str, text: str) -> Iterator[str]:
    catalog = Catalog.of(db, agent)
    return (f"memory:{catalog.ids[place]}" for place in _holding(db, catalog, text))


def _holding(db: Db, catalog: Catalog, text: str) -> list[int]:
    """Return the places in the catalog of the memories with all these words, newest first."""
    holding = list(map(set, catalog.holding(db, words.terms(text[: query.LONGEST]))))
    return sorted(set.intersection(*holding), reverse=True) if holding else []
