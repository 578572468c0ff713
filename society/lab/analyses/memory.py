"""How memory grows, and the communities in one agent's graph."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from habitat.memory import words
from society.lab.analyses.scope import AnalysisScope

_LATEST_LINKS = 20_000
_WORDS_IN_A_NAME = 3
_IN_FORCE = "txn <= ?1 AND (ended IS NULL OR ended > ?1)"


class MemoryNode(NamedTuple):
    id: int
    text: str
    kind: str
    community: int


class Community(NamedTuple):
    number: int
    """From 1, the largest first."""
    size: int
    words: tuple[str, ...]
    """Those that most set it apart."""


class Web(NamedTuple):
    nodes: Sequence[MemoryNode] = ()
    edges: Sequence[tuple[int, int, float]] = ()
    communities: Sequence[Community] = ()
    memories: int = 0
    """All that the agent has, of which the nodes are the best connected."""
    modularity: float | None = None


def growth(scope: AnalysisScope) -> dict[str, list[int]]:
    """By kind, how many had been stored at the end of each bin."""
    totals = sorted(scope.tally("memories", "kind").items(), key=lambda item: -sum(item[1]))
    return {kind: list(itertools.accumulate(bins)) for (kind,), bins in totals}


def sizes(scope: AnalysisScope) -> Counter[str]:
    select = "SELECT count(*) FROM main.memories WHERE agent = ? AND id <= ?"
    last = scope.last_id("memories")
    return +Counter({agent: scope.db.value(select, agent, last) for agent in scope.agents})


def communities(scope: AnalysisScope, agent: str, most: int = 300) -> Web:
    """By Louvain's method, in the largest connected part of the `most` best-linked memories."""
    import networkx

    links = scope.db.rows(
        f"SELECT tail, head, weight FROM links WHERE {_IN_FORCE} AND agent = ?2"
        " AND weight > 0 AND tail != head ORDER BY id DESC LIMIT ?3",
        *(scope.txn, agent, _LATEST_LINKS),
    )
    total, chosen = sizes(scope)[agent], _best_linked(links, most)
    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from(sorted(link for link in links if chosen.issuperset(link[:2])))
    if not graph:
        return Web(memories=total)
    graph.remove_nodes_from(set(graph) - max(networkx.connected_components(graph), key=len))
    found = networkx.community.louvain_communities(graph, seed=0)
    groups = sorted(map(sorted, found), key=lambda group: (-len(group), group))
    select = "SELECT text, kind FROM memories WHERE id = ?"
    nodes = [
        MemoryNode._make((member, *scope.db.row(select, member), number))
        for number, group in enumerate(groups, 1)
        for member in group
    ]
    names = _names(nodes)
    return Web(
        nodes,
        [(tail, head, data["weight"]) for tail, head, data in graph.edges(data=True)],
        [Community(n, len(group), names[n]) for n, group in enumerate(groups, 1)],
        total,
        networkx.community.modularity(graph, found),
    )


def _best_linked(links: Sequence[tuple[int, int, float]], most: int) -> set[int]:
    """Each brings a few of its neighbours, for hubs are seldom linked to each other."""
    around: dict[int, list[int]] = {}
    for tail, head, _ in links:
        around.setdefault(tail, []).append(head)
        around.setdefault(head, []).append(tail)

    def degree(memory: int) -> int:
        return len(around[memory])

    chosen: dict[int, None] = {}
    for hub in sorted(around, key=degree, reverse=True):
        if len(chosen) >= most:
            break
        chosen |= dict.fromkeys([hub, *sorted(around[hub], key=degree, reverse=True)[:8]])
    return set(itertools.islice(chosen, most))


def _names(nodes: Sequence[MemoryNode]) -> Mapping[int, tuple[str, ...]]:
    counts: dict[int, Counter[str]] = {}
    for node in nodes:
        used = dict.fromkeys(words.meaningful(node.text), 1)
        counts.setdefault(node.community, Counter()).update(used)
    overall = sum(counts.values(), Counter[str]())

    def telling(own: Counter[str]) -> tuple[str, ...]:
        weights = {
            w: n * n / overall[w] * math.log(len(nodes) / overall[w]) for w, n in own.items()
        }
        return tuple(sorted(weights, key=lambda word: -weights[word])[:_WORDS_IN_A_NAME])

    return {number: telling(own) for number, own in counts.items()}
