"""Dropping what is older than `[care]` keeps, a day at a time.

It is no part of the history. What is left when a run ends depends only on the society's time, so
stops on the way change nothing.
"""

from actors.time import DAY, HOUR, SECOND, Duration, Instant
from habitat.agent.context import Society
from habitat.store import declared
from society.runtime.care import logs
from society.runtime.care.settings import CARE

_ROUND = 10 * SECOND


async def keep_within_bounds(society: Society) -> None:
    while True:
        await society.wall.sleep(_ROUND)
        drop_the_old(society)


def drop_the_old(society: Society) -> None:
    store, care, now = society.store, society.config.file[CARE], society.clock.now()
    for table in declared.tables_of(store).values():
        if table.retention and (kept := getattr(care, table.retention.key)):
            table.retention.drop(store, _horizon(now, kept))
    if care.keep_logs:
        logs.drop_before(society.home, now - care.keep_logs)


def _horizon(now: Instant, kept: Duration) -> Instant:
    step = DAY if kept >= DAY else HOUR
    return (now - kept) // step * step
