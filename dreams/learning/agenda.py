"""What the record says about POLICY tonight. Counting decides this; a model only finds words."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

from actors.time import DAY, Duration, Instant
from dreams.learning import activity, episodes, rulebook, suggestions
from dreams.learning.episodes import LessonEvidence
from dreams.learning.rulebook import Rule
from dreams.learning.suggestions import SuggestionOutcome
from habitat.store.db import Db

_CONTRADICTIONS = 2
_OPERATORS_TURN = 30 * DAY
_CHANCES_TO_BE_USED = 12
"""Episodes. A rule is not unused just because its agent has been asleep."""


class Ground(StrEnum):
    RECURS = "recurs"
    BROKEN = "broken"
    ALIKE = "alike"
    CONTRADICTED = "contradicted"
    UNUSED = "unused"


class AgendaItem(NamedTuple):
    ground: Ground
    subject: str
    text: str
    rules: Sequence[Rule] = ()
    evidence: Sequence[LessonEvidence] = ()

    @property
    def needs_words(self) -> bool:
        return self.ground not in (Ground.CONTRADICTED, Ground.UNUSED)


def items(
    db: Db, agent: str, now: Instant, recurrence: int, retire_after: Duration | None
) -> Iterator[AgendaItem]:
    """Yield the matters that tonight's revision of POLICY is to take up.

    The most pressing first, and no rule twice. Only what is new since it was last put counts.
    """
    rules = rulebook.held(db, agent)
    taken: set[Rule] = set()
    for item in (
        *_judged(db, agent, rules),
        *_recurring(db, agent, rules, now, recurrence),
        *_alike(db, agent, rules),
        *(_unused(db, agent, rules, now - retire_after) if retire_after else ()),
    ):
        if taken.isdisjoint(item.rules):
            taken.update(item.rules)
            yield item


def last_use(db: Db, rule: Rule) -> Instant:
    marks = rulebook.marks(db, rule.id)
    return next((mark.time for mark in marks if mark.mark != rulebook.CONTRADICTED), rule.time)


def _last_put(db: Db, agent: str, subject: str) -> int:
    return next((last.txn for last in suggestions.about(db, agent, subject)), 0)


def _judged(db: Db, agent: str, rules: Sequence[Rule]) -> Iterator[AgendaItem]:
    for rule in rules:
        marks = rulebook.marks(db, rule.id, _last_put(db, agent, rule.name))
        followed, broken, against = (
            [each.episode for each in marks if each.mark == how] for how in rulebook.MARKS
        )
        if len(against) >= max(_CONTRADICTIONS, len(followed)) and not rule.is_a_persons:
            evidence = episodes.several(db, against)
            yield AgendaItem(Ground.CONTRADICTED, rule.name, rule.text, [rule], evidence)
        elif broken:
            yield AgendaItem(
                Ground.BROKEN, rule.name, rule.text, [rule], episodes.several(db, broken)
            )


def _recurring(
    db: Db, agent: str, rules: Sequence[Rule], now: Instant, recurrence: int
) -> list[AgendaItem]:
    held, found = {rule.text for rule in rules}, []
    for lesson in episodes.recent_lessons(db, agent):
        last = next(iter(suggestions.about(db, agent, lesson.name)), None)
        if last and last.outcome == SuggestionOutcome.ADOPTED and last.change.new in held:
            continue
        if last and last.outcome == SuggestionOutcome.HELD and now - last.time < _OPERATORS_TURN:
            continue
        evidence = episodes.teaching(db, lesson.id, last.txn if last else 0)
        if len(evidence) >= recurrence and not any(
            activity.say_the_same(lesson.text, text) for text in held
        ):
            found.append(AgendaItem(Ground.RECURS, lesson.name, lesson.text, (), evidence))
    return sorted(found, key=lambda item: -len(item.evidence))


def _alike(db: Db, agent: str, rules: Sequence[Rule]) -> Iterator[AgendaItem]:
    for pair in combinations((rule for rule in rules if not rule.is_a_persons), 2):
        subject = " ".join(rule.name for rule in pair)
        if activity.say_the_same(pair[0].text, pair[1].text) and not _last_put(db, agent, subject):
            yield AgendaItem(Ground.ALIKE, subject, pair[1].text, pair)


def _unused(db: Db, agent: str, rules: Sequence[Rule], before: Instant) -> Iterator[AgendaItem]:
    since = "SELECT time FROM episodes WHERE agent = ? ORDER BY id DESC LIMIT 1 OFFSET ?"
    before = min(before, db.value(since, agent, _CHANCES_TO_BE_USED - 1) or 0)
    for rule in rules:
        if rule.is_a_persons or rule.time >= before or last_use(db, rule) >= before:
            continue
        if all(last.time < before for last in suggestions.about(db, agent, rule.name)):
            yield AgendaItem(Ground.UNUSED, rule.name, rule.text, [rule])
