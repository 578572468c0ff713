"""Four drives, each computed from the record, from 0 (wanting) to 100 (sated)."""

from collections.abc import Sequence
from typing import NamedTuple

from actors.time import DAY, Instant
from dreams.learning import repetition, rulebook
from dreams.learning.activity import PastWake
from habitat import sources
from habitat.agent.context import Agent
from habitat.agent.vitals import at_next_wake
from habitat.records.life import RHYTHM
from habitat.store.db import Db, Txn
from habitat.store.state import Slot

FEWEST_WAKES = 4
"""Before the first reading."""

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
        if wake.acts or len(wake.shown) > 1:  # The first source is its own call.
            sent = sum(act.tool == "note" and not act.failed for act in wake.acts)
            fading = 0.5 ** ((now - wake.entry.time) / _HALF_LIFE_OF_COMPANY)
            contact += fading * (len(wake.notes) + sent + _WORTH_OF_READING * any(wake.read))
    return float(1 - 0.5**contact)


def frictions(db: Db, agent: str, wakes: Sequence[PastWake], now: Instant) -> list[str]:
    """Return the sources of failed acts, stalled goals and broken rules."""
    failed = [next((act.name for act in w.acts if act.failed), "") for w in wakes if w.acts]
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


def take_reading(txn: Txn, agent: Agent, wakes: Sequence[PastWake]) -> str:
    """Store the drives and their wording. Return words for the pulse."""
    name = agent.name
    friction = frictions(txn, name, wakes, txn.time)
    coherence = _HALF_COHERENCE_FRICTION / (_HALF_COHERENCE_FRICTION + len(friction))
    days_left = at_next_wake(txn, agent.settings).days_left
    levels = energy(days_left), novelty(wakes), company(wakes, txn.time), coherence
    drives = Drives._make([round(100 * level) for level in levels])
    cited = sources.pack([wake.entry.id for wake in wakes] + friction)
    named = drives._asdict()
    row = txn.insert("drives", agent=name, **named, origin=sources.SOCIETY, sources=cited)
    last = LAST_READING.get(txn, name)
    told = _in_words(drives, last.drives if last else drives, _may_find_company(agent))
    LAST_READING.set(txn, name, Reading(RHYTHM.get(txn, name).wakes, row, drives, *told))
    return ", ".join([f"{drive} {level}" for drive, level in named.items()])
