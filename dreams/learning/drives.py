"""Four drives, each computed from the record, from 0 (wanting) to 100 (sated)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from actors.time import DAY, HOUR, Instant
from dreams.learning import activity, repetition, rulebook
from dreams.learning.activity import PastWake
from dreams.learning.switches import learning_job
from habitat import sources
from habitat.agent.context import Agent
from habitat.agent.job import JobRun
from habitat.agent.triggers import NOW, after_wakes
from habitat.agent.vitals import at_next_wake
from habitat.records.life import RHYTHM
from habitat.store.db import Db, Txn

_WAKES_TO_A_READING = 4
_READING_LASTS = 8 * HOUR
_NEW_WAKES = 3
_HALF_ENERGY_DAYS = 7
_FULL_NOVELTY = 0.6
"""No writer's words are all new."""
_HALF_LIFE_OF_COMPANY = DAY
_WORTH_OF_READING = 0.25
"""Of a peer's journal, beside a note."""
_HALF_COHERENCE_FRICTION = 4
_FRICTION_LASTS = 3 * DAY


class Drives(NamedTuple):
    energy: int
    novelty: int
    company: int
    coherence: int


class DriveReading(NamedTuple):
    id: int
    time: Instant
    drives: Drives


def energy(days_left: float | None) -> float:
    return 1.0 if days_left is None else days_left / (days_left + _HALF_ENERGY_DAYS)


def novelty(wakes: Sequence[PastWake]) -> float:
    return min(repetition.novelty(wakes[-_NEW_WAKES:], wakes[:-_NEW_WAKES]) / _FULL_NOVELTY, 1.0)


def company(wakes: Sequence[PastWake], now: Instant) -> float:
    """Return the drive for company. Each contact halves what is missing, and fades with time."""
    contact = 0.0
    for wake in wakes:
        notes = len(wake.notes) + sum(act.tool == "note" and not act.failed for act in wake.acts)
        fading = 0.5 ** ((now - wake.entry.time) / _HALF_LIFE_OF_COMPANY)
        contact += fading * (notes + _WORTH_OF_READING * any(wake.read))
    return float(1 - 0.5**contact)


def frictions(db: Db, agent: str, wakes: Sequence[PastWake], now: Instant) -> list[str]:
    """Return the sources of failed acts, stalled goals and broken rules."""
    failed = [next((act.name for act in wake.acts if act.failed), "") for wake in wakes]
    stalled = [f"goal:{goal.id}" for goal in repetition.stalled_goals(db, wakes, now)]
    broken = [f"episode:{e}" for e in rulebook.breaches(db, agent, now - _FRICTION_LASTS)]
    return [*filter(None, failed), *stalled, *broken]


def take_reading(txn: Txn, agent: str, days_left: float | None) -> Drives:
    wakes = activity.latest(txn, agent, repetition.WINDOW)
    friction = frictions(txn, agent, wakes, txn.time)
    coherence = _HALF_COHERENCE_FRICTION / (_HALF_COHERENCE_FRICTION + len(friction))
    levels = energy(days_left), novelty(wakes), company(wakes, txn.time), coherence
    drives = Drives._make(round(100 * level) for level in levels)
    cited = sources.pack([*(wake.entry.id for wake in wakes), *friction])
    txn.insert("drives", agent=agent, **drives._asdict(), origin=sources.SOCIETY, sources=cited)
    return drives


def last_two(db: Db, agent: str) -> list[DriveReading]:
    """Return the last two readings, the newest first."""
    rows = db.execute(
        f"SELECT id, time, {', '.join(Drives._fields)} FROM drives"
        " WHERE agent = ? ORDER BY id DESC LIMIT 2",
        agent,
    )
    return [DriveReading(id, time, Drives._make(levels)) for id, time, *levels in rows]


def _when_a_reading_is_stale(agent: Agent, wakes_seen: int) -> Instant | None:
    rhythm = RHYTHM.get(agent.store, agent.name)
    new = rhythm.wakes - wakes_seen
    if 0 < new < _WAKES_TO_A_READING and (readings := last_two(agent.store, agent.name)):
        return NOW if rhythm.next_wake - readings[0].time > _READING_LASTS else None
    return NOW if new >= _WAKES_TO_A_READING else None


def _read(txn: Txn, run: JobRun) -> str:
    felt = take_reading(txn, run.agent.name, at_next_wake(txn, run.agent.settings).days_left)
    return ", ".join(f"{drive} {level}" for drive, level in felt._asdict().items())


JOB = learning_job(
    "homeostat",
    replace(after_wakes(_WAKES_TO_A_READING), due=_when_a_reading_is_stale),
    _read,
    rests=False,
)
