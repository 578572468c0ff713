"""Lines that cite journal entries: how a model is asked for them, and how they are checked."""

import re
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta, tzinfo
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic import Field

from actors.time import to_datetime
from dreams.night import support
from habitat import sources
from habitat.memory import words
from habitat.model import shapes
from habitat.model.mending import trimmed
from habitat.model.replies import InvalidReply, StrippedShape
from habitat.records import events, journal
from habitat.records.journal import Entry
from habitat.store.db import Db, Txn
from habitat.text import quote

IN_ITS_PLACE = " (quoted in place of an unsupported line)"
IMPRESSION = " (an impression)"
_LONGEST_EXCERPT = 240
_SAME_MATTER = 0.5
_REFUSALS_TOLD = 4
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MAY_NAME_A_DAY = re.compile(rf"\b\d\d?(?:st|nd|rd|th)?\b|{'|'.join(_WEEKDAYS)}")


class WrittenLine(StrippedShape):
    text: str = Field(min_length=1, max_length=1_000)
    entries: list[int] = Field(min_length=1, max_length=30)


class CitedLine(NamedTuple):
    text: str
    entries: tuple[int, ...]
    """Their numbers, in rising order."""
    source: str = ""
    """Its own id, if it is stored."""

    @classmethod
    def written(cls, line: WrittenLine, citable: Container[int]) -> "CitedLine":
        """Return a model's line, or raise InvalidReply."""
        if invented := [number for number in line.entries if number not in citable]:
            raise InvalidReply(f"It cites entry {min(invented)}, which is not on this page.")
        return cls(" ".join(line.text.split()), tuple(sorted(set(line.entries))))

    @classmethod
    def stored(cls, text: str, cited: Iterable[str], source: str) -> "CitedLine":
        """Return a stored line as a prompt shows it: without the mark that is for the operator."""
        numbers = {entry[1] for entry in map(sources.parse_entry_id, cited) if entry}
        return cls(text.removesuffix(IN_ITS_PLACE), tuple(sorted(numbers)), source)

    def ids(self, agent: str) -> tuple[str, ...]:
        return tuple(sources.entry_id(agent, number) for number in self.entries)

    def overlaps(self, other: "CitedLine") -> bool:
        return not set(self.entries).isdisjoint(other.entries)

    def for_the_night(self) -> str:
        return f"{quote(self.text)} {list(self.entries)}"


def line_schema(citable: Collection[int], longest: int, most_cited: int) -> dict[str, Any]:
    cited = shapes.list_of({"type": "integer", "enum": sorted(citable)}, most_cited, fewest=1)
    return shapes.record(text=shapes.text(longest), entries=cited)


def entries_behind(db: Db, agent: str, lines: Iterable[CitedLine]) -> dict[int, Entry]:
    numbers = sorted({number for line in lines for number in line.entries})
    return {number: entry for number in numbers if (entry := journal.find(db, agent, number))}


def days_of(line: CitedLine, entries: Mapping[int, Entry], zone: tzinfo) -> str:
    """Return when a line's entries were written: `3 Jan`, or `3 Jan to 9 Feb`."""
    days = sorted({to_datetime(entries[number].time, zone).date() for number in line.entries})
    return " to ".join(f"{day.day} {day:%b}" for day in sorted({days[0], days[-1]}))


@dataclass(frozen=True)
class Evidence:
    """One agent's entries, as that against which its lines are checked."""

    agent: str
    entries: Mapping[int, Entry]
    zone: tzinfo
    names: Container[str]

    def supports(self, line: CitedLine) -> bool:
        return not self.fault(line)

    def fault(self, line: CitedLine, *, is_general: bool = False) -> str:
        claim, texts = self._claim(line), self._texts(line)
        return support.fault(claim, texts, self.names, is_general=is_general)

    def share(self, line: CitedLine) -> float:
        return support.share(self._claim(line), self._texts(line))

    def founded(self, line: CitedLine, part: str, new: Sequence[int]) -> CitedLine | None:
        """Return a line of this part of a dream if it is supported, with its citations mended."""
        if part == "attend" and self.share(line):  # A wish need only bear on its entries.
            return line
        if self.supports(line):
            return line
        if part == "recurs" and len(line.entries) > 1 and not self.fault(line, is_general=True):
            return line
        recited = (line._replace(entries=(number,)) for number in reversed(new))
        plain = (each for each in recited if self.share(each) >= support.NEARLY_ALL)
        return next(filter(self.supports, plain), None) or self._completed(line)

    def impression(self, line: CitedLine) -> CitedLine | None:
        """Return a pattern, marked, if all that is wrong is that it is told in other words.

        "Our balances keep rising" may share no word with the figures that show it.
        """
        if len(line.entries) > 1 and self.fault(line, is_general=True) == support.TOO_LITTLE:
            return line._replace(text=line.text.removesuffix(IMPRESSION) + IMPRESSION)
        return None

    def _completed(self, line: CitedLine) -> CitedLine | None:
        """Return it citing one more entry, if that tells the same matter and fills the gap."""
        claim, texts = self._claim(line), self._texts(line)
        if support.share(claim, texts) < _SAME_MATTER:
            return None
        for number in sorted(self.entries.keys() - line.entries, reverse=True):
            for said in words.sentences(self.entries[number].text):
                is_near = support.share(claim, [said]) >= _SAME_MATTER
                if is_near and not support.fault(claim, [*texts, said], self.names):
                    return line._replace(entries=tuple(sorted((*line.entries, number))))
        return None

    def refusal(self, line: CitedLine) -> str:
        cited = ", ".join(line.ids(self.agent))
        return f"{quote(trimmed(line.text, _LONGEST_EXCERPT))} ({cited}: {self.fault(line)})"

    def excerpt(self, line: CitedLine) -> CitedLine:
        """Return the cited sentence that is nearest to a refused line, marked as standing in."""

        def nearness(text: str) -> float:
            return support.share(line.text, [text])

        number = max(line.entries, key=lambda number: nearness(self.entries[number].text))
        text = self.entries[number].text
        text = " ".join(max(words.sentences(text), key=nearness, default=text).split())
        return CitedLine(f"“{trimmed(text, _LONGEST_EXCERPT)}”{IN_ITS_PLACE}", (number,))

    def _texts(self, line: CitedLine) -> list[str]:
        return [self.entries[number].text for number in line.entries]

    def _claim(self, line: CitedLine) -> str:
        """Return the line without what entries need not say: whose they are, and of what day."""
        dated = line.entries if _MAY_NAME_A_DAY.search(line.text) else ()
        meant = (day for n in dated for day in _days_meant(self.entries[n], self.zone))
        return _given(self.agent, frozenset(meant)).sub("", line.text)


def _days_meant(entry: Entry, zone: tzinfo) -> Iterator[date]:
    """Yield its own day, those beside it, and those within a week whose weekday it names."""
    written = to_datetime(entry.time, zone).date()
    for step in range(-6, 7):
        day = written + timedelta(step)
        if abs(step) <= 1 or _WEEKDAYS[day.weekday()] in entry.text:
            yield day


@lru_cache(maxsize=16)  # A refused line is tried against each of the day's entries.
def _given(agent: str, days: frozenset[date]) -> re.Pattern[str]:
    given = "|".join([re.escape(agent), *map(_ways_to_write, sorted(days))])
    return re.compile(rf"\b(?:{given})\b")


def _ways_to_write(day: date) -> str:
    number, month = f"{day.day}(?:st|nd|rd|th)?", f"(?:{day:%B}|{day:%b})"
    dated = f"(?:{number} (?:of )?{month}|{month} {number})(?:,? {day.year})?"
    first_of_two = rf"{number}(?= (?:and|or|to) (?:the )?\d\d?\w* (?:of )?{month})"
    return f"{day}|{day:%A}|{dated}|{first_of_two}|{day.day}(?:st|nd|rd|th)"


def report(txn: Txn, agent: str, what: str, refusals: Sequence[str], call: int) -> None:
    """Tell the operator which lines were refused, and why."""
    if count := len(refusals):
        lost = f"{count} line{'s' * (count > 1)} that the journal does not support"
        told = f"{agent}'s {what} lost {lost}: {'; '.join(refusals[:_REFUSALS_TOLD])}."
        events.record(txn, "dream mended", told, agent, sources=[f"call:{call}"])


def distinct(lines: Sequence[CitedLine]) -> list[CitedLine]:
    """Return the first line of each wording."""
    first: dict[str, CitedLine] = {}
    for line in lines:
        first.setdefault(line.text, line)
    return list(first.values())
