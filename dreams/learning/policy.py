"""The night's work on POLICY: each item of the agenda becomes a suggestion that fits its size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from pydantic import Field

from actors.time import MINUTE, Duration, Instant, spell
from dreams.learning import activity, agenda, asking, episodes, rulebook, suggestions
from dreams.learning.agenda import AgendaItem, Ground
from dreams.learning.asking import LONGEST_SENTENCE, Words
from dreams.learning.rulebook import Rule
from dreams.learning.settings import LEARNING
from dreams.learning.suggestions import SelfEdit, SuggestionKind, SuggestionOutcome
from dreams.learning.switches import learning_job
from habitat.agent.context import Agent
from habitat.agent.job import JobRun
from habitat.agent.process import Process
from habitat.agent.triggers import LOOKED_THROUGH, Trigger, dawns
from habitat.approvals import selves
from habitat.model import replies, shapes
from habitat.model.protocol import Engine, Reply, Request, Schema
from habitat.model.replies import InvalidReply, Shape
from habitat.records import documents
from habitat.records.documents import POLICY
from habitat.store.db import Db, Txn
from habitat.text import clip, quote

PURPOSE = "policy"

_MOST_ITEMS = 3
_EVIDENCE_SHOWN = 3
_EVIDENCE_CITED = 8
_ASKED = {
    Ground.RECURS: "A lesson that recurs",
    Ground.BROKEN: "A rule that was broken",
    Ground.ALIKE: "Rules that are alike",
}


class PolicyQuestions(NamedTuple):
    items: Sequence[AgendaItem]
    rules: Mapping[str, Rule]
    small: bool


class Wording(Shape):
    item: int = 1
    rule: Words
    absorbs: list[str] = Field(default_factory=list, max_length=10)


class _Wordings(Shape):
    rules: list[Wording] = Field(max_length=10)


def _night_after_an_episode(agent: Agent, last_seen: int) -> Instant | None:
    news = episodes.first_time_after(agent.store, agent.name, last_seen)
    return news and dawns(agent.society).next_after(news) + 3 * MINUTE


async def _revise(run: JobRun) -> str:
    agent, settings = run.agent, run.agent.settings[LEARNING]
    if selves.access(agent, POLICY) is selves.Access.LOCKED:
        return "POLICY is locked"
    revision = Revision(
        agent=agent.name,
        now=agent.clock.now(),
        limit=settings.policy_characters,
        recurrence=settings.recurrence,
        retire_after=settings.retire_after,
    )
    agent.society.files.take_edits(agent.name)
    agent.store.transact(revision.prepare, agent.engine(settings.model))
    return await run.process(revision)


JOB = learning_job(
    "policy",
    Trigger(
        _night_after_an_episode,
        reach=lambda agent, _: episodes.last_id(agent.store, agent.name),
        cursor=LOOKED_THROUGH,
        after=("experience", "dreamer", "memory"),
    ),
    _revise,
)


@dataclass(frozen=True)
class Revision(Process[PolicyQuestions, dict[int, Wording]]):
    """Without a usable answer, the items wait until the agent has another episode."""

    skip_event = asking.SKIPPED

    agent: str
    now: Instant
    limit: int
    recurrence: int
    retire_after: Duration

    def find(self, db: Db, engine: Engine) -> PolicyQuestions | None:
        items = [item for item in self._items(db, engine) if item.needs_words]
        if not items:
            return None
        own = [] if engine.small else rulebook.held(db, self.agent)
        own = own[: asking.fitting([rule.text for rule in own], engine.prompt_tokens // 3)]
        return PolicyQuestions(items, rulebook.labelled(own), engine.small)

    def request(self, db: Db, asked: PolicyQuestions, engine: Engine) -> Request:
        page: dict[str, Sequence[str]] = {
            "POLICY": [
                f"{label} {quote(rule.text)}{' (fixed)' * rule.is_a_persons}"
                for label, rule in asked.rules.items()
            ]
        }
        for number, item in enumerate(asked.items, 1):
            texts = [rule.text for rule in item.rules] or [item.text]
            seen = [] if asked.small else item.evidence[:_EVIDENCE_SHOWN]
            page[
                _ASKED[item.ground] if asked.small else f"Item {number}. {_ASKED[item.ground]}"
            ] = [
                *(quote(clip(text, 100)) for text in texts),
                *(f"- {quote(clip(e.act, 50))} → {quote(clip(e.outcome, 50))}" for e in seen),
            ]
        schema = _SMALL_SCHEMA if asked.small else _SCHEMA
        return asking.request(PURPOSE, db, self.agent, engine, page, schema, asked)

    def check(self, asked: PolicyQuestions, reply: Reply) -> dict[int, Wording]:
        if asked.small:
            return {1: _faithful(asked.items[0], asking.parse_small(Wording, reply))}
        wordings = {each.item: each for each in replies.parse(_Wordings, reply).rules}
        for number, wording in wordings.items():
            if not 1 <= number <= len(asked.items):
                raise InvalidReply(f"There is no item {number} on this page.")
            if not rulebook.rule_in(wording.rule):
                raise InvalidReply("A rule must be a sentence. Leave out an item that needs none.")
            for label in wording.absorbs:
                if label not in asked.rules or asked.rules[label].is_a_persons:
                    raise InvalidReply(f"{clip(label, 10)} is no rule that can be absorbed.")
        return wordings

    def commit(
        self, txn: Txn, asked: PolicyQuestions, wordings: dict[int, Wording], call: int
    ) -> None:
        for number, item in enumerate(asked.items, 1):
            if (wording := wordings.get(number)) is None:
                self._withhold(txn, item, "The model saw no rule in it.", [f"call:{call}"])
                continue
            absorbed = [asked.rules[label] for label in wording.absorbs]
            self._suggest(txn, item, rulebook.rule_in(wording.rule), absorbed, [f"call:{call}"])

    def prepare(self, txn: Txn, engine: Engine) -> None:
        """Do the part that needs no model: read POLICY.md, and suggest rules to retire."""
        rulebook.catch_up(txn, self.agent)
        suggestions.let_old_ones_lapse(txn, self.agent)
        for item in self._items(txn, engine):
            if not item.needs_words:
                self._suggest(txn, item, "", [], [])

    def _items(self, db: Db, engine: Engine) -> list[AgendaItem]:
        """Return tonight's items of the agenda.

        A small model's critic marks no rule as used, so none can be called unused.
        """
        waiting = [s for s in suggestions.waiting(db, self.agent) if s.change.file == POLICY]
        room = max((1 if engine.small else _MOST_ITEMS) - len(waiting), 0)
        retire_after = None if engine.small else self.retire_after
        items = agenda.items(db, self.agent, self.now, self.recurrence, retire_after)
        spoken_for = {old for each in waiting for old in each.change.old}
        free = (item for item in items if spoken_for.isdisjoint(r.text for r in item.rules))
        return list(islice(free, room))

    def _suggest(
        self, txn: Txn, item: AgendaItem, new: str, absorbed: Sequence[Rule], calls: Sequence[str]
    ) -> None:
        """Suggest a change to POLICY, if it fits even when those before it are adopted too."""
        policy = documents.read(txn, self.agent, POLICY) or ""
        for earlier in suggestions.waiting(txn, self.agent):
            if earlier.change.file == POLICY:
                policy = earlier.change.applied_to(policy) or policy
        # A person's rule stays as it is, and is strengthened by another beside it.
        going = [rule for rule in dict.fromkeys([*item.rules, *absorbed]) if not rule.is_a_persons]
        kind = _kind(item, going)
        spare = [
            rule
            for rule in rulebook.held(txn, self.agent)
            if not rule.is_a_persons and rule not in going and rule.text in policy
        ]
        spare.sort(key=lambda rule: agenda.last_use(txn, rule), reverse=True)
        reason = self._reason(item)
        while True:
            change = SelfEdit(POLICY, kind, [rule.text for rule in going], new)
            if (text := change.applied_to(policy)) is None or text.strip() == policy.strip():
                return self._withhold(txn, item, "It would change nothing.", calls)
            if may_become(policy, text, self.limit):
                break
            if not spare:
                return self._withhold(txn, item, "POLICY has no room for it.", calls)
            going.append(spare.pop())
            kind = SuggestionKind.REPLACE if kind is SuggestionKind.ADD else kind
            reason = f"{self._reason(item)} POLICY is full, so the least used makes room."
        origin = activity.least_trusted(self.agent, (told.origin for told in item.evidence))
        cited = list(dict.fromkeys([*_grounds(item), *(rule.name for rule in going), *calls]))
        suggestions.add(txn, self.agent, item.subject, change, reason, origin, cited)
        return None

    def _withhold(self, txn: Txn, item: AgendaItem, why: str, calls: Sequence[str]) -> None:
        change = SelfEdit(POLICY, _kind(item, item.rules), [r.text for r in item.rules], item.text)
        cited = [*_grounds(item), *calls]
        added = suggestions.add(txn, self.agent, item.subject, change, why, self.agent, cited)
        suggestions.close(txn, added, SuggestionOutcome.WITHHELD)

    def _reason(self, item: AgendaItem) -> str:
        count = len(item.evidence)
        times = {1: "once", 2: "twice"}.get(count, f"{count} times")
        last = "".join(
            f", last: {quote(clip(told.act, 40))} → {quote(clip(told.outcome, 40))}"
            for told in item.evidence[:1]
        )
        return {
            Ground.RECURS: f"This lesson came up {times}{last}.",
            Ground.BROKEN: f"You broke {quote(clip(item.text, 40))} {times}{last}.",
            Ground.CONTRADICTED: f"What happened went against this rule {times}{last}.",
            Ground.ALIKE: "These rules say much the same.",
            Ground.UNUSED: f"This rule has not come into play for {spell(self.retire_after)}.",
        }[item.ground]


def may_become(policy: str, text: str, limit: int) -> bool:
    """Return whether POLICY may be changed to this text, going by its size.

    A person may have written more than fits. Such a POLICY stays, but cannot grow.
    """
    return rulebook.size(text) <= max(limit, rulebook.size(policy))


def _kind(item: AgendaItem, going: Sequence[Rule]) -> SuggestionKind:
    if not item.needs_words:
        return SuggestionKind.RETIRE
    if item.ground is Ground.BROKEN:
        return SuggestionKind.STRENGTHEN
    return SuggestionKind.MERGE if going else SuggestionKind.ADD


def _grounds(item: AgendaItem) -> list[str]:
    return [*item.subject.split(), *(told.name for told in item.evidence[:_EVIDENCE_CITED])]


def _faithful(item: AgendaItem, wording: Wording) -> Wording:
    """Return a small model's wording, or the lesson's own words if the model wandered off."""
    adds_nothing = activity.terms_of(wording.rule) <= activity.terms_of(item.text)
    is_faithful = adds_nothing and activity.say_the_same(item.text, wording.rule)
    return Wording(
        rule=wording.rule if is_faithful and rulebook.rule_in(wording.rule) else item.text
    )


_SMALL_SCHEMA: Schema = shapes.record(rule=asking.beginning("I will"))
_SCHEMA: Schema = shapes.record(
    rules=shapes.list_of(
        shapes.record(
            item={"type": "integer"},
            rule=shapes.text(LONGEST_SENTENCE),
            absorbs=shapes.list_of({"type": "string"}, 3),
        ),
        _MOST_ITEMS,
    )
)
