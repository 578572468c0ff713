"""The night's last job: queue what each agent takes up next."""

from dreams.night import records
from habitat.agent.job import NO_PULSE, JobRun
from habitat.records import percepts
from habitat.store.db import Db, Txn
from habitat.store.state import Slot

QUEUED = "queued"

LAST_QUEUED = Slot[int]("dream queued", int, 0)


def unqueued(db: Db, agent: str) -> records.Dream | None:
    dream = records.latest(db, agent)
    return dream if dream and dream.id != LAST_QUEUED.get(db, agent) else None


def queue(txn: Txn, run: JobRun) -> str:
    """Queue what the last dream says to attend to, in the place of whatever was not reached."""
    if (dream := unqueued(txn, run.agent.name)) is None:
        return NO_PULSE
    for stale in percepts.waiting(txn, dream.agent, QUEUED, limit=-1):
        percepts.take(txn, stale.id)
    lines = [line for line in records.lines_of(txn, dream.id) if line.part == "attend"]
    for line in reversed(lines):  # The newest percept is shown first.
        percepts.add(txn, dream.agent, QUEUED, line.text, dream.agent, [f"dream:{dream.id}"])
    LAST_QUEUED.set(txn, dream.agent, dream.id)
    return f"queued {len(lines)}"
