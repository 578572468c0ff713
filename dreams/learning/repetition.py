"""Signs that an agent repeats itself or has stalled, found by counting. No model is asked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from actors.time import DAY, Instant, spell
from dreams.learning import activity
from dreams.learning.activity import PastWake
from habitat.money.ledger import dollars
from habitat.records import goals, journal
from habitat.records.actions import Act
from habitat.store.db import Db
from habitat.text import clip, quote

WINDOW = 8
"""Wakes."""
STALLED_AFTER = 3 * DAY

_OFTEN = 4
_ECHOES = 3
_SAME = 0.6
_ECHOED = 0.7
_STALE = 0.15
_WASTED = 0.25
_NO_DIGITS = dict.fromkeys(b"0123456789.,")


class Sign(NamedTuple):
    kind: str
    fact: str
    sources: Sequence[str]


def idling(db: Db, wakes: Sequence[PastWake], now: Instant) -> Iterator[Sign]:
    """Yield a sign if the agent keeps waking to do nothing and to write nothing new.

    Doing nothing is fine. Waking again and again to say nothing new is a loop.
    """
    if len(wakes) >= WINDOW and not any(wake.acts for wake in wakes):
        half = len(wakes) // 2
        if novelty(wakes[half:], wakes[:half]) < _STALE:
            spent = dollars(sum(wake.micro_usd for wake in wakes))
            fact = f"In your last {len(wakes)} wakes you did nothing and wrote little that was new."
            yield Sign("idling", f"{fact} They cost {spent}.", _entries(wakes))


def repeated_acts(db: Db, wakes: Sequence[PastWake], now: Instant) -> Iterator[Sign]:
    same: dict[tuple[str, str], dict[int, Act]] = defaultdict(dict)
    for wake in wakes:
        for act in wake.acts:
            way = act.result.translate(_NO_DIGITS) if act.failed else act.arguments + act.result
            same[act.tool, way][wake.entry.number] = act
    if len(acts := [*max(same.values(), key=len, default={}).values()]) >= _OFTEN:
        how = "failed in the same way" if acts[0].failed else "was called in the same way"
        fact = f"{acts[0].tool} {how} in {len(acts)} of your last {len(wakes)} wakes."
        yield Sign("repetition", fact, [act.name for act in acts])
    elif wakes:
        last = wakes[-1].terms
        twins = [wake for wake in wakes if activity.likeness(last, wake.terms) >= _SAME]
        if len(twins) >= _OFTEN:
            fact = f"{len(twins)} of your last {len(wakes)} entries say nearly the same."
            yield Sign("repetition", fact, _entries(twins))


def echo(db: Db, wakes: Sequence[PastWake], now: Instant) -> Iterator[Sign]:
    """Yield a sign if the agent repeats a peer, who was repeating the agent in turn."""
    echoed: dict[str, list[str]] = defaultdict(list)
    for before, wake in pairwise(wakes):
        if activity.likeness(before.terms, wake.terms) < _ECHOED / 2:
            continue
        for peer, number in dict(sorted(wake.read)).items():
            theirs = journal.find(db, peer, number)
            if theirs is None:
                continue
            is_alike = activity.likeness(wake.terms, activity.terms_of(theirs.text)) >= _ECHOED
            if is_alike and any(s.startswith(f"{wake.entry.agent}#") for s in theirs.sources):
                echoed[peer] += theirs.id, wake.entry.id
    for peer, cited in sorted(echoed.items(), key=lambda item: -len(item[1]))[:1]:
        if (count := len(cited) // 2) >= _ECHOES:
            fact = f"You and {peer} have said each other's words back {count} times lately."
            yield Sign("echo", fact, cited)


def stalled_goal(db: Db, wakes: Sequence[PastWake], now: Instant) -> Iterator[Sign]:
    for goal in stalled_goals(db, wakes, now)[:1]:
        still = spell((now - goal.time) // DAY * DAY)
        fact = f"Your goal {quote(clip(goal.title, 30))} has not moved for {still}."
        yield Sign("stalled goal", fact, [f"goal:{goal.id}"])


def waste(db: Db, wakes: Sequence[PastWake], now: Instant) -> Iterator[Sign]:
    """Yield a sign if much money went on wakes that were lost, or whose acts all failed."""
    if not wakes:
        return
    lost = db.rows(
        "SELECT id, micro_usd FROM wakes"
        " WHERE agent = ? AND outcome != 'ok' AND time > ? AND micro_usd > 0 ORDER BY id",
        wakes[0].entry.agent,
        wakes[0].entry.time,
    )
    vain = [wake for wake in wakes if wake.acts and all(act.failed for act in wake.acts)]
    unkept = sum(cost for _, cost in lost)
    wasted = unkept + sum(w.micro_usd for w in vain)
    total = unkept + sum(w.micro_usd for w in wakes)
    if len(lost) + len(vain) > 1 and wasted > _WASTED * total:
        fact = (
            f"{dollars(wasted)} of your last {dollars(total)} went on {len(lost) + len(vain)} "
            "wakes that did not finish, or in which every act failed."
        )
        yield Sign(
            "waste", fact, [*(f"wake:{wake}" for wake, _ in lost[-WINDOW:]), *_entries(vain)]
        )


SIGNS = {
    "echo": echo,
    "idling": idling,
    "repetition": repeated_acts,
    "waste": waste,
    "stalled goal": stalled_goal,
}


def stalled_goals(db: Db, wakes: Sequence[PastWake], now: Instant) -> list[goals.Goal]:
    """Return the goals that several wakes have passed by, the stalest first."""
    if len(wakes) < _OFTEN:
        return []
    before = min(now - STALLED_AFTER, wakes[-_OFTEN].entry.time)
    return [goal for goal in goals.current(db, wakes[0].entry.agent) if goal.time < before]


def novelty(new: Sequence[PastWake], old: Sequence[PastWake]) -> float:
    """Return the share of the new wakes' words and tools that the old ones do not have."""

    def stock(wakes: Sequence[PastWake]) -> set[str]:
        tools = {f"tool {act.tool}" for wake in wakes for act in wake.acts}
        return tools.union(*(wake.terms for wake in wakes))

    fresh = stock(new)
    return len(fresh - stock(old)) / len(fresh) if fresh else 0.0


def _entries(wakes: Sequence[PastWake]) -> list[str]:
    return [wake.entry.id for wake in wakes]
