"""Four drives, each computed from the record, from 0 (wanting) to 100 (sated)."""

from collections.abc import Sequence
from typing import NamedTuple

from actors.time import DAY, HOUR, Instant
from dreams.learning import activity, repetition, rulebook
from dreams.learning.activity import PastWake
from dreams.learning.switches import learning_job
from habitat import sources
from habitat.agent.context import Agent
from habitat.agent.job import JobRun
from habitat.agent.triggers import NOW, when
from habitat.agent.vitals import at_next_wake
from habitat.records.life import RHYTHM
from habitat.store.db import Db, Txn
from habitat.store.state import Slot

_FIRST_READING = 4
"""Wakes."""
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
_WANTING, _SATED = 40, 60
_A_CHANGE = 8
_LEVELS = ("very low", "low", "middling")
_NAMES = {"energy": "energy (money left)", "coherence": "coherence (acts going as you meant)"}
_PULLS = {
    "energy": "Your money will not last long.",
    "novelty": "Your days feel alike.",
    "company": "You miss company.",
    "coherence": "What you do and what you mean to do have drifted apart.",
}


class Drives(NamedTuple):
    energy: int
    novelty: int
    company: int
    coherence: int


class Reading(NamedTuple):
    wakes: int
    """How many the agent had had."""
    time: Instant
    id: int
    drives: Drives
    levels: str
    """What the agent is told of them, if anything."""
    pull: str


LAST_READING = Slot[Reading | None]("drives", Reading | None, None)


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


def _in_words(now: Drives, before: Drives, with_company: bool) -> tuple[str, str]:
    """Return the drives that are not sated or only just, and the pull of the lowest."""
    told, lowest, pull = [], _WANTING, ""
    for drive, level, was in zip(Drives._fields, now, before, strict=True):
        if drive == "company" and not with_company:
            continue
        name, has_moved = _NAMES.get(drive, drive), abs(level - was) >= _A_CHANGE
        if level < _SATED:
            trend = (" but rising" if level > was else " and falling") if has_moved else ""
            told.append(f"{name} is {_LEVELS[level * len(_LEVELS) // _SATED]}{trend}")
        elif has_moved and was < _SATED:
            told.append(f"{name} is good again")
        if level < lowest:
            lowest, pull = level, _PULLS[drive]
    return "; ".join(told), pull


def _may_find_company(agent: Agent) -> bool:
    """Return whether the agent has a living peer, and may read or write to one."""
    granted = agent.settings.wake.tools
    return agent.has_peers and (granted is None or "note" in granted or agent.peers_read != ())


def _read(txn: Txn, run: JobRun) -> str:
    agent = run.agent.name
    wakes = activity.latest(txn, agent, repetition.WINDOW)
    friction = frictions(txn, agent, wakes, txn.time)
    coherence = _HALF_COHERENCE_FRICTION / (_HALF_COHERENCE_FRICTION + len(friction))
    days_left = at_next_wake(txn, run.agent.settings).days_left
    levels = energy(days_left), novelty(wakes), company(wakes, txn.time), coherence
    drives = Drives._make([round(100 * level) for level in levels])
    cited = sources.pack([wake.entry.id for wake in wakes] + friction)
    named = drives._asdict()
    row = txn.insert("drives", agent=agent, **named, origin=sources.SOCIETY, sources=cited)
    last, count = LAST_READING.get(txn, agent), RHYTHM.get(txn, agent).wakes
    told = _in_words(drives, last.drives if last else drives, _may_find_company(run.agent))
    LAST_READING.set(txn, agent, Reading(count, txn.time, row, drives, *told))
    return ", ".join([f"{drive} {level}" for drive, level in named.items()])


def _when_the_reading_is_stale(agent: Agent) -> Instant | None:
    """A reading looks back over a window of wakes, so one for each window misses none."""
    rhythm, last = RHYTHM.get(agent.store, agent.name), LAST_READING.get(agent.store, agent.name)
    if last is None:
        return NOW if rhythm.wakes >= _FIRST_READING else None
    is_new_window = rhythm.wakes // repetition.WINDOW != last.wakes // repetition.WINDOW
    is_old = rhythm.wakes != last.wakes and rhythm.next_wake - last.time > _READING_LASTS
    return NOW if is_new_window or is_old else None


JOB = learning_job("homeostat", when(_when_the_reading_is_stale), _read, rests=False)
