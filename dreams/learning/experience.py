"""The critic cuts recent wakes into episodes, and appraises each in words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from actors.time import Instant, iso
from dreams.learning import asking, backlog, episodes, remarks, rulebook
from dreams.learning.activity import REVIEWED, PastWake
from dreams.learning.asking import LONGEST_SENTENCE, Words
from dreams.learning.episodes import Episode, Lesson
from dreams.learning.retelling import Retelling, retell
from dreams.learning.rulebook import Rule
from dreams.learning.settings import LEARNING
from dreams.learning.switches import REVIEW, learning_job
from habitat.agent.context import Agent
from habitat.agent.job import JobRun
from habitat.agent.process import Process
from habitat.agent.triggers import Trigger
from habitat.memory import words
from habitat.memory.settings import MEMORY
from habitat.model import replies, shapes
from habitat.model.protocol import Engine, Reply, Request, Schema
from habitat.model.replies import InvalidReply, Shape
from habitat.store.db import Db, Txn
from habitat.text import clip, estimate_tokens, quote

PURPOSE = "experience"
DIMENSIONS = ("purpose", "cost", "others", "surprise")

_MOST_EPISODES = 4
_LESSONS_SHOWN = 12
_SMALL_WAKE_TOKENS = 240
_SMALL_ACTS = 4
_BAREST_WAKE_TOKENS = 60
_NO_LESSON = re.compile(r"\W*(?:none|nothing(?: new)?|no(?: new)? lesson|n/?a|null)\W*", re.I)
"""What a model writes in a field that it should have left empty. It would soon recur."""


class WakeBatch(NamedTuple):
    wakes: Mapping[int, PastWake]
    """By the number of the entry."""
    retold: Mapping[int, Retelling]
    """The same wakes in full. A small model gets none."""
    rules: Mapping[str, Rule]
    held_from: Mapping[str, int]
    """For a rule that is newer than the first wake: the first entry that it could bind."""
    dates: Mapping[str, Instant]
    lessons: Mapping[str, Lesson]
    through: int
    small: bool


class _Appraisal(Shape):
    outcome: Words
    lesson: Words = ""
    purpose: Words
    cost: Words
    others: Words
    surprise: Words


class _Episode(_Appraisal):
    entries: list[int] = Field(default_factory=list, max_length=100)
    act: Words
    followed: list[str] = Field(default_factory=list)
    broken: list[str] = Field(default_factory=list)
    contradicted: list[str] = Field(default_factory=list)


class _Episodes(Shape):
    episodes: list[_Episode] = Field(max_length=20)


async def _appraise(run: JobRun) -> str:
    agent, store, settings = run.agent, run.agent.store, run.agent.settings
    through = REVIEWED.get(store, agent.name).through
    if not (wakes := backlog.waiting(store, agent.name, through, settings[LEARNING].batch)):
        store.transact(backlog.clear, agent.name, through)
        return "nothing happened"
    memory = settings[MEMORY]
    # The full keeper records acts and their outcomes itself, and two records would be two events.
    remembers = memory.enabled and (not memory.keeper or agent.engine(memory.model).small)
    _read_policy(agent)
    pulse = await run.process(Critic(agent.name, settings.spine, wakes, through, remembers))
    _read_policy(agent)
    return pulse


def _read_policy(agent: Agent) -> None:
    if rulebook.is_behind(agent.store, agent.name):
        agent.store.transact(rulebook.catch_up, agent.name)


JOB = learning_job(
    "experience", Trigger(lambda agent, _: backlog.due(agent), after=(REVIEW,)), _appraise
)


@dataclass(frozen=True)
class Critic(Process[WakeBatch, list[Episode]]):
    skip_event = asking.SKIPPED

    agent: str
    spine: str
    waiting: Sequence[PastWake]
    through: int
    remembers: bool

    def find(self, db: Db, engine: Engine) -> WakeBatch:
        wakes, through = self.waiting, self.through
        if engine.small:  # It would use the labels of rules and lessons at random.
            one = max(wakes, key=_eventfulness)
            return WakeBatch({one.entry.number: one}, {}, {}, {}, {}, {}, through, small=True)
        rules = rulebook.held(db, self.agent)
        rules = rules[: asking.fitting([r.text for r in rules], engine.prompt_tokens // 5)]
        known = episodes.recent_lessons(db, self.agent)[:_LESSONS_SHOWN]
        known = known[: asking.fitting([each.text for each in known], engine.prompt_tokens // 10)]
        lessons = {f"L{number}": lesson for number, lesson in enumerate(known, 1)}
        listed = estimate_tokens("".join([r.text for r in rules] + [each.text for each in known]))
        retold = _whole_wakes(db, wakes, engine.prompt_tokens * 3 // 4 - listed)
        through = through if len(retold) == len(wakes) else max(retold)
        wakes, labelled = wakes[: len(retold)], rulebook.labelled(rules)
        dates = {label: rulebook.written(db, rule) for label, rule in labelled.items()}
        held_from = {
            label: unbound[-1] + 1
            for label, rule in labelled.items()
            if (unbound := _before(rule, dates[label], wakes))
        }
        by_number = {wake.entry.number: wake for wake in wakes}
        return WakeBatch(by_number, retold, labelled, held_from, dates, lessons, through, False)

    def request(self, db: Db, stretch: WakeBatch, engine: Engine) -> Request:
        if stretch.small:
            room = min(engine.prompt_tokens // 2, _SMALL_WAKE_TOKENS)
            page = {"What happened": [_in_brief(wake, room) for wake in stretch.wakes.values()]}
        else:
            lessons = stretch.lessons.items()
            page = {
                "POLICY": [_dated(stretch, label) for label in stretch.rules],
                "Lessons so far": [f"{label} {quote(lesson.text)}" for label, lesson in lessons],
                "Wakes": [wake.text for wake in stretch.retold.values()],
            }
        schema = _SMALL_SCHEMA if stretch.small else _schema(with_marks=bool(stretch.rules))
        spine = clip(self.spine, engine.prompt_tokens // 20)
        unasked = () if stretch.rules else ('- "followed"',)
        return asking.request(
            PURPOSE, db, self.agent, engine, page, schema, stretch, unasked, spine=spine
        )

    def check(self, stretch: WakeBatch, reply: Reply) -> list[Episode]:
        if stretch.small:
            [(number, wake)] = stretch.wakes.items()
            said = asking.parse_small(_Appraisal, reply).model_dump() | _as_recorded(wake)
            return [_checked(stretch, replies.validate(_Episode, said | {"entries": [number]}))]
        return [_checked(stretch, each) for each in replies.parse(_Episodes, reply).episodes]

    def commit(self, txn: Txn, stretch: WakeBatch, found: list[Episode], call: int) -> None:
        source, known = f"call:{call}", episodes.recent_lessons(txn, self.agent)
        counted: set[tuple[object, int]] = set()

        def is_first(subject: object, episode: Episode) -> bool:
            """Return whether the episode's wakes are new for this subject, and count them."""
            occasions = {(subject, wake.entry.number) for wake in episode.wakes}
            is_new = counted.isdisjoint(occasions)
            counted.update(occasions)
            return is_new

        broken: dict[Rule, tuple[int, Episode]] = {}
        for episode in found:
            lesson = None
            if episode.lesson:
                lesson = episodes.lesson_for(txn, self.agent, episode, known, source)
            lesson = lesson if is_first(lesson, episode) else None
            stored = episodes.add(txn, self.agent, episode, lesson, source)
            if self.remembers:
                episodes.remember(txn, self.agent, episode, f"episode:{stored}")
            for label, mark in episode.marks.items():
                if is_first(label, episode):
                    rulebook.mark(txn, stretch.rules[label], stored, mark)
                    if mark == rulebook.BROKEN:
                        broken[stretch.rules[label]] = stored, episode
        for rule, (stored, episode) in broken.items():
            text = f"You broke your rule {quote(clip(rule.text, 70))}: {quote(episode.act)}"
            cited = (rule.name, f"episode:{stored}")
            remarks.tell(txn, self.agent, PURPOSE, "broken rule", text, cited, episode.origin)

    def advance(self, txn: Txn, stretch: WakeBatch) -> None:
        backlog.clear(txn, self.agent, stretch.through)


def _eventfulness(wake: PastWake) -> tuple[bool, bool, bool, int]:
    failed = any(act.failed for act in wake.acts)
    return failed, bool(wake.acts), bool(wake.notes), wake.entry.number


def _as_recorded(wake: PastWake) -> dict[str, str]:
    """Return the act and any outcome from the record, as a small model would make them up."""
    first, *rest = words.sentences(wake.entry.text) or [""]
    told = {"act": clip(first, _BAREST_WAKE_TOKENS), "outcome": " ".join(rest)}
    if act := max(wake.acts, key=lambda act: act.failed, default=None):
        told = {"act": f"{told['act']} (I used {act.tool}.)", "outcome": act.result}
    outcome = clip(" ".join(told.pop("outcome").split()), _BAREST_WAKE_TOKENS)
    return told | {"outcome": outcome} if outcome else told


def _whole_wakes(db: Db, wakes: Sequence[PastWake], tokens: int) -> dict[int, Retelling]:
    """Return as many of the first wakes as fit, and at least one. The rest wait their turn."""
    retold: dict[int, Retelling] = {}
    room = tokens
    for wake in wakes:
        told = retell(db, wake, tokens)
        if (room := room - estimate_tokens(told.text)) < 0 and retold:
            break
        retold[wake.entry.number] = told
    return retold


def _before(rule: Rule, written: Instant, wakes: Sequence[PastWake]) -> list[int]:
    """Return the entries of the wakes that had no such rule. An agent's own comes with an entry."""
    since = written if rule.is_a_persons else written + 1
    return [wake.entry.number for wake in wakes if wake.entry.time < since]


def _dated(stretch: WakeBatch, label: str) -> str:
    date = f"since {iso(stretch.dates[label])[:10]}"
    if label in stretch.held_from:
        date += f", not yet in force at entry {stretch.held_from[label] - 1} or before"
    return f"{label} ({date}) {quote(stretch.rules[label].text)}"


def _in_brief(wake: PastWake, tokens: int) -> str:
    """Return what a small model has room for."""
    acts = sorted(sorted(wake.acts, key=lambda act: not act.failed)[:_SMALL_ACTS])
    acts = acts[: max(tokens // _BAREST_WAKE_TOKENS, 1)]
    part = tokens // (2 * len(acts) + 2) - 8
    lines = [
        f"  {'Failed' if act.failed else 'Did'}: {act.tool} {quote(clip(act.arguments, part))}"
        f" → {quote(clip(act.result, part))}"
        for act in acts
    ]
    words = quote(clip(wake.entry.text, tokens - estimate_tokens("".join(lines)) - 10))
    return "\n".join([f"Journal: {words}", *lines])


def _checked(stretch: WakeBatch, told: _Episode) -> Episode:
    if not told.entries or not set(told.entries) <= stretch.wakes.keys():
        raise InvalidReply("Each episode must cite entries that are on this page.")
    appraisal = {dimension: getattr(told, dimension) for dimension in DIMENSIONS}
    for field, text in {"act": told.act, "outcome": told.outcome, **appraisal}.items():
        if not any(letter.isalpha() for letter in text):
            raise InvalidReply(f"Give {field} in words, never as a number.")
    marks = {label: mark for mark in rulebook.MARKS for label in getattr(told, mark)}
    if unknown := sorted(marks.keys() - stretch.rules.keys()):
        raise InvalidReply(f"There is no rule {clip(unknown[0], 10)} on this page.")
    known = stretch.lessons.get(told.lesson.partition(" ")[0].rstrip(".:").upper())
    is_a_stray_label = told.lesson[:1] in "Ll" and told.lesson[1:].isdecimal()
    if is_a_stray_label and not known:
        raise InvalidReply(f"There is no lesson {clip(told.lesson, 10)} on this page.")
    lesson = known.text if known else rulebook.rule_in(told.lesson)
    lesson = "" if _NO_LESSON.fullmatch(lesson) else lesson
    numbers = sorted(set(told.entries))
    # The mistake that led to a rule did not break it.
    marks = {
        label: mark
        for label, mark in marks.items()
        if mark == rulebook.CONTRADICTED or numbers[0] >= stretch.held_from.get(label, 0)
    }
    wakes = [stretch.wakes[number] for number in numbers]
    notes = (note for n in numbers if n in stretch.retold for note in stretch.retold[n].notes)
    senders = [note.origin for note in notes]
    return Episode(wakes, told.act, told.outcome, appraisal, lesson, marks, senders)


_SMALL_SCHEMA: Schema = shapes.record(
    outcome=asking.beginning("Then"),
    purpose=asking.beginning("It was", 60),
    cost=asking.beginning("It cost me", 60),
    others=asking.beginning("The others", 60),
    surprise=asking.beginning("I did not expect", 60),
    lesson=asking.beginning("Next time I will"),
)


def _schema(*, with_marks: bool) -> Schema:
    """Every field is required, as some vendors would have a null written for each that is not."""
    episode = shapes.record(
        entries=shapes.list_of({"type": "integer"}, 8, 1),
        **dict.fromkeys(("act", "outcome", *DIMENSIONS), shapes.text(LONGEST_SENTENCE)),
        lesson={"type": "string", "maxLength": LONGEST_SENTENCE},
        **dict.fromkeys(
            rulebook.MARKS if with_marks else (), shapes.list_of({"type": "string"}, 8)
        ),
    )
    return shapes.record(episodes=shapes.list_of(episode, _MOST_EPISODES))
