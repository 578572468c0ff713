"""The peer reader: it picks, from the journals that its agent reads, what the next wake sees."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from habitat.agent.context import Agent
from habitat.agent.support import Sense
from habitat.records import journal
from habitat.store.db import Db, Txn
from habitat.store.state import Slot

_CANDIDATES = 100
_PEERS_NAMED = 5
_UNNAMED = "others"


class Reading(NamedTuple):
    """Of the entries between two positions, those that were picked and a count of the rest."""

    after: int = 0
    through: int = 0
    positions: tuple[int, ...] = ()
    left_out: Mapping[str, int] = {}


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
        picked = pick(newest, self.agent.settings.wake.peer_entries)
        rest = dict(newest)
        for position in picked:
            del rest[position]
        left_out = _busiest(list(rest.values()))
        if unnamed := total - len(picked) - sum(left_out.values()):
            left_out[_UNNAMED] = unnamed
        _READING.set(txn, name, Reading(after, newest[0][0], picked, left_out))
        return f"gathered {len(picked)}, left out {total - len(picked)}"


def pick(newest_first: Sequence[tuple[int, str]], limit: int) -> tuple[int, ...]:
    """Each peer's latest before anyone's second, so that a talkative one drowns nobody."""
    newest = dict(newest_first[:limit])
    if len(set(newest.values())) == len(newest):
        return tuple(newest)
    seen: dict[str, int] = {}
    ranked = []
    for position, peer in newest_first:
        seen[peer] = seen.get(peer, 0) + 1
        ranked.append((seen[peer], -position))
        if len(seen) == limit:  # Nothing older can rank higher.
            break
    return tuple(-position for _, position in sorted(ranked)[:limit])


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
