"""How a prompt says who spoke, and when."""

from datetime import date, tzinfo
from functools import lru_cache
from typing import NamedTuple

from actors.time import DAY, MINUTE, Instant, to_datetime
from habitat.agent.draft import Draft

LABELS = {"self-other": ("Self", "Other"), "assistant-user": ("Assistant", "User")}


def labels(draft: Draft) -> tuple[str, str]:
    """Of its own words, and of anyone else's."""
    return LABELS[draft.settings.wake.labels]


class Voice(NamedTuple):
    """How a prompt introduces what was said."""

    mine: str
    theirs: str
    zone: tzinfo | None
    """None for a small model, which is told no times."""

    @staticmethod
    def of(draft: Draft) -> "Voice":
        return Voice(*labels(draft), None if draft.engine.small else draft.agent.society.zone)

    def before(self, origin: str | None, manner: str, time: Instant) -> str:
        """With no origin, for its own words."""
        if self.zone is None:
            return f"{self.theirs} ({origin}'s {manner}):" if origin else f"{self.mine} (you):"
        when = day_and_time(time, self.zone)
        return f"{self.theirs}, {origin}'s {manner}, {when}:" if origin else f"{self.mine}, {when}:"


def spoken(draft: Draft, origin: str, manner: str, time: Instant) -> str:
    """What goes before someone's quoted words: `Other, Deter, journal, Fri 14:05:`."""
    return Voice.of(draft).before(None if origin == draft.agent.name else origin, manner, time)


def when(draft: Draft, time: Instant) -> str:
    """Return `Fri 14:05`, with the date once the weekday alone could mislead."""
    age = draft.agent.clock.now() - time
    day_as = "%a" if age < 6 * DAY else "%a %d %b" if age < 300 * DAY else "%a %d %b %Y"
    return day_and_time(time, draft.agent.society.zone, day_as)


def day_and_time(time: Instant, zone: tzinfo, day_as: str = "%a") -> str:
    return _spell_minute(time // MINUTE, zone, day_as)


@lru_cache(maxsize=256)
def _spell_minute(minute: int, zone: tzinfo, day_as: str) -> str:
    local = to_datetime(minute * MINUTE, zone)
    return f"{_spell_day(local.date(), day_as)} {local.hour:02}:{local.minute:02}"


_spell_day = lru_cache(maxsize=16)(date.strftime)
