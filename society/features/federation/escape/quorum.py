"""When a keeper may revive an agent, and until when its host may run it. The two never overlap.

The voters are the keeper and the witnesses. A voter confirms death once it has heard nothing from
the host for `dead_after`. So an answer to a request sent at time T is a promise not to confirm
before T + `dead_after`, and the host runs the agent only on promises that leave no quorum.
"""

from collections.abc import Iterable, Mapping

from actors.time import Duration, Instant
from society.features.federation.bridge.protocol import Terms


def witnesses_needed(terms: Terms) -> int:
    """Besides the keeper, for a majority of the voters."""
    return (1 + len(terms.witnesses)) // 2


def is_dead(terms: Terms, keepers_silence: Duration, testimony: Iterable[Duration]) -> bool:
    confirmed = sum(silence >= terms.dead_after for silence in testimony)
    return keepers_silence >= terms.dead_after and confirmed >= witnesses_needed(terms)


def lease(terms: Terms) -> Duration:
    """What is left of `dead_after` lets an inquest, and an open wake, come to an end."""
    return terms.dead_after * 3 // 4


def longest_inquest(terms: Terms) -> Duration:
    """Older testimony is void, as its witness may since have renewed the lease."""
    return terms.dead_after // 8


def shielded_until(terms: Terms, answered: Mapping[str, Instant]) -> Instant | None:
    """How far the witnesses alone can extend a lease, given when each last answered."""
    blocking = len(terms.witnesses) - witnesses_needed(terms) + 1
    times = sorted((answered[name] for name in terms.witnesses if name in answered), reverse=True)
    return times[blocking - 1] + lease(terms) if len(times) >= blocking else None
