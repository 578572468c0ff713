"""Dreams, the digest, and what a dream queues for the next day."""

from collections.abc import Iterator
from functools import partial

from actors.actor import Child
from dreams.night.baseline import BASELINE
from dreams.night.jobs import PUBLISHER, Dreamer, Publisher, Tonight
from habitat.agent.context import Society
from habitat.feature import Feature


def _hosts(society: Society) -> Iterator[Child]:
    yield Child(PUBLISHER, partial(Publisher, society))


FEATURE = Feature(
    name="night", after=("life",), support=(Dreamer, Tonight), hosts=_hosts, baseline=BASELINE
)
