"""The peer reader: it picks, from the journals that its agent reads, what the next wake sees."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from habitat.agent.context import Agent
from habitat.agent.support import Sense
from habitat.feature import features_of
from habitat.records import journal
from habitat.store.db import Db, Txn
from habitat.store.state import Slot
from habitat.text import estimate_tokens

_CANDIDATES = 200
_PART_OF_A_PROMPT = 5
"""Entries that take more than this may not all fit, so their order matters."""
_PEERS_NAMED = 5
_UNNAMED = "others"


class Reading(NamedTuple):
    """Of the entries between two positions, those that were picked and a count of the rest."""

    after: int = 0
    through: int = 0
    positions: tuple[int, ...] = ()
    left_out: Mapping[str, int] = {}


class Relevance(NamedTuple):
    """A feature's judgement of which entries bear on an agent. It returns those, the most first."""

    bearing_on: Callable[[Agent, Sequence[journal.Entry]], Sequence[journal.Entry]]


_READING = Slot[Reading]("reading", Reading, Reading())


class PeerReader(Sense):
    """Only a finished wake moves the cursor, so each entry is delivered once, or counted once."""

    role = "reader"

    @classmethod
    def has_news(cls, agent: Agent) -> bool:
        return agent.peers_read != ()

    def sense(self, txn: Txn) -> str:
        name, peers = self.agent.name, self.agent.peers_read
        if peers == ():
            return "reads nobody"
        after = journal.READ_THROUGH.get(txn, name)
        newest, total = journal.unread(txn, name, peers, after, _CANDIDATES)
        if not newest:
            return "nothing new"
        picked = _choose(self.agent, newest)
        rest = dict(newest)
        for position in picked:
            del rest[position]
        left_out = _busiest(list(rest.values()))
        if unnamed := total - len(picked) - sum(left_out.values()):
            left_out[_UNNAMED] = unnamed
        _READING.set(txn, name, Reading(after, newest[0][0], picked, left_out))
        return f"gathered {len(picked)}, left out {total - len(picked)}"


def _choose(agent: Agent, newest_first: Sequence[tuple[int, str]]) -> tuple[int, ...]:
    """If not all can be shown, half the places go to what bears on the agent."""
    wake = agent.settings.wake
    entries = journal.at_positions(agent.store, [position for position, _ in newest_first])
    room = (wake.prompt_tokens or agent.engine().prompt_tokens) // _PART_OF_A_PROMPT
    if len(entries) <= wake.peer_entries and sum(estimate_tokens(e.text) for e in entries) <= room:
        return pick(newest_first, wake.peer_entries)
    judges = features_of(agent.society).provided(Relevance)
    bearing = [(e.position, e.agent) for judge in judges for e in judge.bearing_on(agent, entries)]
    chosen = pick(bearing, (wake.peer_entries + 1) // 2)
    authors = dict(newest_first)
    # Put first, the chosen use up their authors' turns, so a quiet peer is still heard.
    first = [(position, authors.pop(position)) for position in chosen]
    fair = pick([*first, *authors.items()], wake.peer_entries)
    return tuple(dict.fromkeys([*chosen, *fair]))[: wake.peer_entries]


def pick(best_first: Sequence[tuple[int, str]], limit: int) -> tuple[int, ...]:
    """Each peer's first before anyone's second, so that a talkative one drowns nobody."""
    seen: dict[str, int] = {}
    ranked = []
    for rank, (position, peer) in enumerate(best_first):
        seen[peer] = seen.get(peer, 0) + 1
        ranked.append((seen[peer], rank, position))
        if len(seen) == limit:  # Nothing further down can rank higher.
            break
    return tuple(position for *_, position in sorted(ranked)[:limit])


def _busiest(authors: Sequence[str]) -> dict[str, int]:
    if len(set(authors)) == len(authors):  # As is usual, and counting is slow.
        return dict.fromkeys(authors[:_PEERS_NAMED], 1)
    return dict(Counter(authors).most_common()[:_PEERS_NAMED])


def gathered(db: Db, agent: str) -> Reading:
    reading = _READING.get(db, agent)
    return reading if reading.after == journal.READ_THROUGH.get(db, agent) else Reading()


def mark_read(txn: Txn, agent: str, reading: Reading) -> None:
    journal.READ_THROUGH.set(txn, agent, reading.through)


def describe_left_out(counts: Mapping[str, int], briefly: bool) -> str:
    if not counts:
        return ""
    total = sum(counts.values())
    if briefly:
        return f"({total} more entries were left out.)"
    by_peer = ", ".join([f"{count} by {peer}" for peer, count in counts.items()])
    return f"({total} more of your peers' entries were left out: {by_peer}.)"
