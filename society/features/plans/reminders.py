"""Reminders: an agent sets one for a time or for every day, and it wakes the agent then."""

from datetime import tzinfo
from functools import lru_cache

from pydantic import Field

from actors.schedule import Daily
from actors.time import Instant, iso, to_datetime
from habitat.agent.context import MIND
from habitat.agent.job import NO_PULSE
from habitat.agent.news import percept_section
from habitat.agent.upcoming import upcoming
from habitat.agent.voice import day_and_time
from habitat.life.sections import second_hand
from habitat.records import percepts
from habitat.settings import values
from habitat.store.db import until_written
from habitat.store.state import Slot
from habitat.text import clip, quote
from society import ext
from society.features.plans.settings import PLANS

REMINDERS = ext.TableSpec(
    "reminders",
    {"text": ext.Prose, "due": str, "daily_at": str},
    cited_as="reminder",
    meaning="A reminder, until it has rung for the last time or is crossed off",
)
RUNG_THROUGH = Slot[Instant]("reminders rung through", int, 0)
RUNG = "reminder"
"""The kind of its percept, and so the trigger of the wake that it brings."""
MOST = 10
_LISTED_TOKENS = 40
_DAY = "%a %d %b %Y"
_daily = lru_cache(maxsize=256)(Daily)


class Remind(ext.Arguments):
    text: str = Field(min_length=1, max_length=300)
    at: str = Field(max_length=60, description="Local, as 09:00, Friday 14:00 or YYYY-MM-DD HH:MM.")
    daily: bool = False


class Staged:
    """What this wake has set and crossed off so far."""

    def __init__(self) -> None:
        self.added: list[dict[str, str | None]] = []
        self.crossed_off: set[str] = set()


def are_on(agent: ext.Agent) -> bool:
    return agent.settings[PLANS].reminders


def standing(draft: ext.Draft) -> list[ext.Row]:
    if not (rows := _rows(draft.agent)):
        return []
    gone = draft.state(Staged).crossed_off
    return [row for row in rows if row.source not in gone]


def remind(draft: ext.Draft, wish: Remind) -> str:
    agent, staged = draft.agent, draft.state(Staged)
    now, zone = agent.clock.now(), agent.society.zone
    try:
        due = upcoming(wish.at, now, zone)
    except ValueError as problem:
        raise ext.BadInput(f"{quote(wish.at)} {problem}") from None
    at = to_datetime(due, zone).time().replace(second=0, microsecond=0)
    if due <= now and wish.daily:
        due = _daily(at, zone).next_after(now)
    if due <= now:
        raise ext.BadInput(f"{day_and_time(due, zone, _DAY)} has passed.")
    text = " ".join(wish.text.split())
    new = {"text": text, "due": iso(due), "daily_at": f"{at:%H:%M}" if wish.daily else None}
    others = [*(dict(row.values) for row in standing(draft)), *staged.added]
    when = "daily_at" if wish.daily else "due"
    if any((each["text"], each[when]) == (text, new[when]) for each in others):
        return "That reminder is set already."
    if len(others) >= MOST:
        raise ext.BadInput(f"You have {MOST} reminders. Cross one off first.")
    staged.added.append(new)
    ext.Wake(draft).add(REMINDERS, **new)
    return f"It is set for {day_and_time(due, zone, _DAY)}{', and every day after' * wish.daily}."


def _next_ring(row: ext.Row, rung_through: Instant, zone: tzinfo) -> Instant:
    first = values.instant(row["due"])
    if row["daily_at"] and max(first, row.time) <= rung_through:
        return _daily(values.time_of_day(row["daily_at"]), zone).next_after(rung_through)
    return first


def _rows(agent: ext.Agent) -> list[ext.Row]:
    return _stored(agent.store, agent.name) if are_on(agent) else []


@until_written(REMINDERS.name)
def _stored(db: ext.Db, agent: str, /) -> list[ext.Row]:
    return list(filter(_is_whole, REMINDERS.rows(db, agent)))


def _is_whole(row: ext.Row) -> bool:
    """A pod may hold any text, and a fork may have been made to forget a date."""
    try:
        values.instant(row["due"])
        values.time_of_day(row["daily_at"] or "0:00")
    except ValueError:
        return False
    return bool(row["text"])


def _rings(db: ext.Db, agent: ext.Agent) -> list[tuple[Instant, ext.Row]]:
    """Return when each reminder next rings, the soonest first."""
    if not (rows := _rows(agent)):
        return []
    through, zone = RUNG_THROUGH.get(db, agent.name), agent.society.zone
    return sorted(((_next_ring(row, through, zone), row) for row in rows), key=lambda each: each[0])


def _soonest(agent: ext.Agent) -> Instant | None:
    rings = _rings(agent.store, agent)
    return rings[0][0] if rings else None


def _ring(txn: ext.Txn, run: ext.JobRun) -> str:
    """However many days were missed, a reminder rings once."""
    agent = run.agent
    unread = {s for each in percepts.waiting(txn, agent.name, RUNG, -1) for s in each.sources}
    due = [(when, row) for when, row in _rings(txn, agent) if when <= txn.time]
    for when, row in due:
        if row.source not in unread:
            about = agent.name, RUNG, row["text"], agent.name, [row.source]
            percepts.add(txn, *about, urgent=True, time=None if row["daily_at"] else when)
        if not row["daily_at"]:
            REMINDERS.end(txn, row.id)
    RUNG_THROUGH.set(txn, agent.name, txn.time)
    agent.nudge(MIND)
    return f"rang {len(due)}" if due else NO_PULSE


def _rung(draft: ext.Draft, percept: percepts.Percept) -> tuple[str, str | None]:
    when = day_and_time(percept.time, draft.agent.society.zone, "%a %d %b")
    line = second_hand(draft, percept.text, percept.sources, f"- For {when}: ")
    return line.text, line.quoted


def _to_come(draft: ext.Draft) -> ext.Content | None:
    if draft.engine.small or not (rings := _rings(draft.agent.store, draft.agent)):
        return None
    zone, lines = draft.agent.society.zone, []
    for when, row in rings:
        at = f"daily at {row['daily_at']}" if row["daily_at"] else day_and_time(when, zone, _DAY)
        text = clip(row["text"], _LISTED_TOKENS)
        lines.append(second_hand(draft, text, [row.source], f"- {row.source}, {at}: "))
    return ext.Content("Reminders to come", lines, [row for _, row in rings])


JOB = ext.Job("reminders", ext.when(_soonest), _ring)
SECTIONS = (
    percept_section("reminded", ext.Place.FRESH, 20, RUNG, "You asked to be reminded", _rung),
    ext.Section("reminders", ext.Place.FRESH, 4, _to_come),
)
