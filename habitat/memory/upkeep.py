"""The part of the night that needs no model. Each step looks at a bounded part of the graph."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from actors.time import DAY
from habitat.memory import beliefs, graph, traits, words
from habitat.memory.catalog import Catalog
from habitat.memory.graph import (
    BeliefStatus,
    Link,
    Memory,
    MemoryKind,
    Provenance,
    Relation,
    Shelved,
)
from habitat.memory.recall import beliefs_like
from habitat.sources import SOCIETY
from habitat.store.db import Db, Txn
from habitat.text import to_json

FAINTEST_LINK = 0.1
PRINCIPLE_OCCASIONS = 3
_CAUSE_OCCASIONS = 2
_WEAKEST_CAUSE = 0.5
_EPISODE_LIFE = 30 * DAY
_LINKS_PER_BELIEF = 8
_ALIKE = 0.6
_COMPARED = 4
_DENSE = 0.5
_LARGEST_CLUSTER = 8
_SHARED_ENTITY_WEIGHT = 0.3
_STEPS_OF_WEIGHT = 1_000
_UPKEEP = Provenance(SOCIETY)


def links_of(db: Db, window: Sequence[Memory]) -> list[Link]:
    found = {link.id: link for m in window for link in graph.around(db, m.id, _LINKS_PER_BELIEF)}
    return sorted(found.values())


def prune(txn: Txn, window: Sequence[Memory], links: Sequence[Link]) -> None:
    """End faint links, and take old episodes that led nowhere out of recall. Their entries stay."""
    tied = set()
    for link in links:
        if link.weight < FAINTEST_LINK:
            txn.end("links", link.id)
        elif link.kind not in (Relation.GROUNDING, Relation.TEMPORAL):
            tied |= {link.tail, link.head}
    for belief in window:
        stale = belief.kind == MemoryKind.EPISODIC and txn.time - belief.since > _EPISODE_LIFE
        is_idle = stale and belief.id not in tied and len(beliefs.grounds(txn, belief.id)) == 1
        # Without a belief that replaced another, the older news would be the last word.
        if is_idle and not graph.predecessors(txn, belief.id):
            pruned = belief._replace(shelved=Shelved.PRUNED)
            beliefs.shelve(txn, pruned, "nothing has come of it", _UPKEEP)


def promote_causes(txn: Txn, links: Sequence[Link]) -> None:
    """Make a belief of each cause that was seen at work on separate occasions."""
    for link in links:
        if link.kind != Relation.CAUSAL or link.weight < _WEAKEST_CAUSE:
            continue
        seen = witnesses(txn, link)
        cause, effect = graph.get(txn, link.tail), graph.get(txn, link.head)
        if len(beliefs.occasions(seen)) >= _CAUSE_OCCASIONS and not (
            cause.shelved or effect.shelved
        ):
            text = f"{cause.text.rstrip('.')} {graph.LED_TO} {effect.text}"
            grounds = Provenance(SOCIETY, tuple(entry.name for entry in seen))
            beliefs.conclude(
                txn, MemoryKind.PROCEDURAL, text, BeliefStatus.VERIFIED, [cause, effect], grounds
            )


def witnesses(db: Db, link: Link) -> list[Memory]:
    """Return the observations that a link cites."""
    cited = [int(name[7:]) for name in link.sources if name.startswith("memory:")]
    observed = "m.id IN (SELECT value FROM json_each(?)) AND m.evidence = 'observed' ORDER BY m.id"
    return graph.select(db, observed, to_json(cited))


def look_alikes(db: Db, fresh: Sequence[Memory]) -> Iterator[tuple[Memory, Memory]]:
    """Yield pairs that share most of their words. Only a model can tell if they say the same."""
    for new in fresh:
        terms = set(words.terms(new.text))
        alike = beliefs_like(db, Catalog.of(db, new.agent), new, _COMPARED)
        for old in graph.several(db, alike).values():
            others = set(words.terms(old.text))
            close = len(terms & others) > _ALIKE * len(terms | others)
            if (
                close
                and old.id < new.id
                and old.status
                and traits.denies(old.text) == traits.denies(new.text)
            ):
                yield old, new


def clusters(db: Db, window: Mapping[int, Memory], links: Sequence[Link]) -> Iterator[list[Memory]]:
    """Yield dense communities that have no principle yet and that span several occasions."""
    ties = _ties(db, window, links)
    if len(ties) < PRINCIPLE_OCCASIONS:
        return
    import networkx

    web: networkx.Graph[int] = networkx.Graph()
    for pair, weight in sorted(ties.items()):
        # Whole numbers, as Pythons differ in how they add up fractions, and ties are common.
        web.add_edge(*pair, weight=round(weight * _STEPS_OF_WEIGHT) or 1)
    supports = [link for link in links if link.kind == Relation.SUPPORTS]
    heads = graph.several(db, {link.head for link in supports})
    summed_up = {link.tail for link in supports if _is_live_principle(heads[link.head])}
    for community in sorted(networkx.community.louvain_communities(web, seed=0), key=max)[::-1]:
        inside = {member: len(community.intersection(web[member])) for member in community}
        core = sorted(sorted(community, key=lambda m: (inside[m], m))[-_LARGEST_CLUSTER:])
        if len(core) < PRINCIPLE_OCCASIONS or 2 * len(summed_up.intersection(core)) >= len(core):
            continue
        pairs = list(combinations(core, 2))
        dense = sum(pair in ties for pair in pairs) >= _DENSE * len(pairs)
        if dense and len(beliefs.occasions(beliefs.grounds(db, *core))) >= PRINCIPLE_OCCASIONS:
            yield [window[member] for member in core]


def _is_live_principle(memory: Memory) -> bool:
    return memory.kind == MemoryKind.PRINCIPLE and memory.shelved != Shelved.OVERTURNED


def _ties(
    db: Db, window: Mapping[int, Memory], links: Sequence[Link]
) -> dict[tuple[int, int], float]:
    """Return the weight between each two beliefs, from their links and shared entities."""
    members = {belief.id for belief in window.values() if belief.kind != MemoryKind.PRINCIPLE}
    ties: dict[tuple[int, int], float] = {}
    about: dict[int, list[int]] = {}
    for link in links:
        if link.kind == Relation.GROUNDING and link.head in members:
            about.setdefault(link.tail, []).append(link.head)
        elif link.kind != Relation.CONTRADICTS and {link.tail, link.head} <= members:
            pair = min(link.tail, link.head), max(link.tail, link.head)
            ties[pair] = max(ties.get(pair, 0), link.weight)
    shared = graph.several(db, (ground for ground, heads in about.items() if len(heads) > 1))
    for entity in (ground for ground in shared.values() if ground.kind == MemoryKind.ENTITY):
        for pair in combinations(sorted(about[entity.id])[-_LARGEST_CLUSTER:], 2):
            ties[pair] = ties.get(pair, 0) + _SHARED_ENTITY_WEIGHT
    return {pair: weight for pair, weight in ties.items() if weight > 0}
