"""Caps on real spend. Their days are real calendar days, whichever clock the society is on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import NamedTuple, TypeAlias

from actors.time import DAY, Instant, to_datetime, to_instant
from habitat.money import calls, side_calls
from habitat.money.ledger import dollars
from habitat.store import marks
from habitat.store.db import Db
from habitat.store.state import Slot

NO_CAP = 'Nothing paid runs without a cap. In society.toml, under [budget], add total_cap = "20.00"'

Lowered: TypeAlias = Mapping[str, int]
"""Caps that are lower in the file than in the config in force, by their names in alerts."""

LOWERED = Slot[Lowered]("lowered caps", dict[str, int], {})
"""The lowered caps that the daemon has seen in this run."""


_CAP_DAY = marks.DAEMON, "cap day"
"""A mark: the day of the latest paid call, and when it was to end."""


def lower(*caps: int | None) -> int | None:
    return min((cap for cap in caps if cap is not None), default=None)


class CapUsage(NamedTuple):
    """One cap, with what is spent and reserved under it."""

    name: str
    cap: int
    spent: int
    held: int
    day: str | None
    """The day that the cap covers. None for the total cap."""
    agent: str | None = None
    """The agent that the cap covers. None for a cap on the whole society."""

    def is_reached(self, worst: int, excess: int) -> bool:
        """Return whether the call would pass the cap even if all open calls were free.

        `excess` is the most that the model has billed above a reservation.
        """
        return self.spent + worst + excess > self.cap

    def fits(self, worst: int, excess: int) -> bool:
        """Return whether the call fits now. A model that has overbilled gets one call at a time."""
        return self.spent + self.held + worst <= self.cap and not (excess and self.held)

    def reached(self, worst: int) -> str:
        return (
            f"{self.name} of {dollars(self.cap)} is reached: {dollars(self.spent)} is spent, and a "
            f"call may cost {dollars(worst)}."
        )


def real_spend(db: Db, day: str | None = None, agent: str | None = None) -> int:
    """Return the spend that counts toward caps: the society's calls and side calls."""
    return calls.real_spend(db, day, agent) + side_calls.spent(db, day, agent)


@dataclass(frozen=True, slots=True)
class Caps:
    daily: int | None = None
    total: int | None = None
    zone: tzinfo = UTC

    def under(self, lowered: Lowered) -> "Caps":
        daily, total = lowered.get("daily_cap"), lowered.get("total_cap")
        return Caps(lower(self.daily, daily), lower(self.total, total), self.zone)

    def day(self, db: Db, wall_time: Instant) -> str:
        """Return the day whose caps a call counts toward."""
        return self._day(marks.get(db, *_CAP_DAY), wall_time)[0]

    def begin_day(self, db: Db, wall_time: Instant) -> str:
        """Return the same, and note the day as begun. Call this before a paid call."""
        day, ends = self._day(noted := marks.get(db, *_CAP_DAY), wall_time)
        if noted != (mark := f"{day} {ends}"):
            marks.put(db, *_CAP_DAY, mark)
        return day

    def next_day(self, db: Db, wall_time: Instant) -> Instant:
        return self._midnight_after(self._day(marks.get(db, *_CAP_DAY), wall_time)[1] - 1)

    def _day(self, mark: str | None, wall_time: Instant) -> tuple[str, Instant]:
        """A day begun in another time zone lasts until the first midnight here after its end."""
        if mark:
            day, end = mark.split()
            ends = int(end)
            if ends - 2 * DAY < wall_time and (
                wall_time < ends or wall_time < self._midnight_after(ends - 1)
            ):
                return day, ends
        return self.date(wall_time), self._midnight_after(wall_time)

    def date(self, wall_time: Instant) -> str:
        return to_datetime(wall_time, self.zone).date().isoformat()

    def _midnight_after(self, wall_time: Instant) -> Instant:
        tomorrow = to_datetime(wall_time, self.zone).date() + timedelta(days=1)
        return to_instant(datetime.combine(tomorrow, time(), self.zone))

    def usages(self, db: Db, day: str, agent: str, agent_daily: int | None) -> Iterator[CapUsage]:
        """Yield the usage of each cap that applies, the longest-lasting first."""
        held = calls.real_holds(db)
        if self.total is not None:
            yield CapUsage("total_cap", self.total, real_spend(db), held, None)
        if self.daily is not None:
            yield CapUsage("daily_cap", self.daily, real_spend(db, day), held, day)
        if agent_daily is not None:
            spent, held = real_spend(db, day, agent), calls.real_holds(db, agent)
            yield CapUsage(f"{agent}'s agent_daily_cap", agent_daily, spent, held, day, agent)
