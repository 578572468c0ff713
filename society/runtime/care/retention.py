"""Dropping what is older than `[care]` keeps, a day at a time.

It is no part of the history. What is left when a run ends depends only on the society's time, so
stops on the way change nothing.
"""

from actors.time import DAY, HOUR, SECOND, Duration, Instant
from habitat.agent.context import Society
from habitat.files.logs import HEARTBEATS
from habitat.model import transcripts
from habitat.records.life import ROSTER
from habitat.store import replay_log, seals
from habitat.store.writer import Store
from society.runtime.care import logs
from society.runtime.care.settings import CARE

_ROUND = 10 * SECOND


async def keep_within_bounds(society: Society) -> None:
    while True:
        await society.wall.sleep(_ROUND)
        drop_the_old(society)


def drop_the_old(society: Society) -> None:
    store, care, now = society.store, society.config.file[CARE], society.clock.now()
    if care.keep_pulses:
        _drop_pulses(store, _horizon(now, care.keep_pulses))
    if care.keep_recordings:
        _drop_reels(store, _horizon(now, care.keep_recordings))
    if care.keep_transcripts:
        _drop_transcripts(store, _horizon(now, care.keep_transcripts))
    if care.keep_logs:
        logs.drop_before(society.home, now - care.keep_logs)


def _horizon(now: Instant, kept: Duration) -> Instant:
    step = DAY if kept >= DAY else HOUR
    return (now - kept) // step * step


def _first_kept(store: Store, table: str, horizon: Instant) -> int | None:
    """None if there is nothing to drop. The last row always stays, or its id would come again."""
    oldest = store.value(f"SELECT min(id) FROM {table}")
    young = store.value(f"SELECT id FROM {table} WHERE time >= ? ORDER BY id LIMIT 1", horizon)
    first: int | None = young or store.value(f"SELECT max(id) FROM {table}")
    return None if first == oldest else first


def _drop_pulses(store: Store, horizon: Instant) -> None:
    if (first := _first_kept(store, "pulses", horizon)) is not None:
        with HEARTBEATS.shortened(store, ROSTER.get(store)):
            replay_log.record_dropped(store, "pulses", horizon)
            seals.delete(store, "pulses", "id < ?", first)


def _drop_reels(store: Store, horizon: Instant) -> None:
    """Each world's last before the horizon stays, as it shows how the world stood from then on."""
    if (first := _first_kept(store, "world_reels", horizon)) is None:
        return
    old = (
        "id < ?1 AND id NOT IN"
        " (SELECT max(id) FROM world_reels WHERE id <= ?1 AND time < ?2 GROUP BY world)"
    )
    if store.value(f"SELECT 1 FROM world_reels WHERE {old} LIMIT 1", first, horizon):
        replay_log.record_dropped(store, "world_reels", horizon)
        seals.delete(store, "world_reels", old, first, horizon)


def _drop_transcripts(store: Store, horizon: Instant) -> None:
    oldest = store.value("SELECT min(id) FROM transcripts")
    young = (
        "SELECT id FROM calls WHERE id >= ? AND (time >= ? OR ended IS NULL) ORDER BY id LIMIT 1"
    )
    if oldest is not None and (first := store.value(young, oldest, horizon)) != oldest:
        store.open_batch()
        replay_log.record_dropped(store, "transcripts", horizon)
        transcripts.drop_before(store, first or store.value("SELECT max(id) + 1 FROM calls"))
