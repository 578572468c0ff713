"""Insight holds the journal up to SOUL and IDENTITY, and proposes edits with their evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import Field

from actors.time import HOUR, MINUTE, Instant
from dreams.learning import activity, asking, suggestions
from dreams.learning.asking import LONGEST_SENTENCE, Words
from dreams.learning.settings import LEARNING
from dreams.learning.suggestions import SelfEdit, SuggestionKind, SuggestionOutcome
from dreams.learning.switches import learning_job
from dreams.night.consolidate import sample
from habitat.agent.context import Agent
from habitat.agent.job import JobRun
from habitat.agent.process import Process
from habitat.agent.triggers import Trigger, birth_of, dawns
from habitat.approvals import selves
from habitat.life.tools.inward import MAX_SELF_CHARACTERS
from habitat.model import replies, shapes
from habitat.model.protocol import Engine, Reply, Request, Schema
from habitat.model.replies import InvalidReply, Shape
from habitat.records import documents, journal
from habitat.records.journal import Entry
from habitat.store.db import Db, Txn
from habitat.store.state import Slot
from habitat.text import clip, quote

PURPOSE = "insight"
FILES = (documents.SOUL, documents.IDENTITY)
FEWEST_ENTRIES = 2

_MOST_EDITS = 2
_AFTER_DAWN = 4 * MINUTE
_ENTRIES_CONSIDERED = 500
_MOST_JOURNAL_TOKENS = 1_500
_LONGEST_EDIT = 400
_DECLINED_SHOWN = 3


class InsightProgress(NamedTuple):
    time: Instant = 0
    through: int = 0


PROGRESS = Slot[InsightProgress]("insight", InsightProgress, InsightProgress())


class InsightInput(NamedTuple):
    files: Mapping[str, str]
    entries: Mapping[int, Entry]
    declined: Sequence[SelfEdit]
    small: bool


class Edit(NamedTuple):
    change: SelfEdit
    reason: str
    evidence: Sequence[Entry]


class _Edit(Shape):
    file: str = ""
    old: str = Field("", max_length=2 * _LONGEST_EDIT)
    new: Words = ""
    reason: Words = ""
    entries: list[int] = Field(default_factory=list, max_length=30)


class _Edits(Shape):
    edits: list[_Edit] = Field(max_length=2 * _MOST_EDITS)


def _next_night(agent: Agent, _: int) -> Instant:
    last = PROGRESS.get(agent.store, agent.name).time
    # An hour is allowed for the minutes after dawn, and for a change of the clocks.
    since = (last or birth_of(agent)) - HOUR - _AFTER_DAWN
    ripe = max(since + agent.settings[LEARNING].insight_every, last)
    return dawns(agent.society).next_after(ripe) + _AFTER_DAWN


async def _reflect(run: JobRun) -> str:
    agent, store, pulse = run.agent, run.agent.store, "too little is new"
    new = journal.length(store, agent.name) - PROGRESS.get(store, agent.name).through
    if new >= 2 * agent.settings[LEARNING].batch:
        agent.society.files.take_edits(agent.name)
        free = [file for file in FILES if selves.access(agent, file) is not selves.Access.LOCKED]
        pulse = await run.process(Insight(agent.name, free, MAX_SELF_CHARACTERS))
    store.transact(_finish, agent.name)
    return pulse


def _finish(txn: Txn, agent: str) -> None:
    suggestions.let_old_ones_lapse(txn, agent)
    PROGRESS.set(txn, agent, PROGRESS.get(txn, agent)._replace(time=txn.time))


JOB = learning_job("insight", Trigger(_next_night, after=("dreamer", "memory", "policy")), _reflect)


@dataclass(frozen=True)
class Insight(Process[InsightInput, list[Edit]]):
    skip_event = asking.SKIPPED

    agent: str
    files: Sequence[str]
    """Those that are not locked."""
    limit: int

    def find(self, db: Db, engine: Engine) -> InsightInput | None:
        oldest = journal.length(db, self.agent) - _ENTRIES_CONSIDERED
        entries = journal.after(db, self.agent, max(PROGRESS.get(db, self.agent).through, oldest))
        shown = sample(entries, min(engine.prompt_tokens * 2 // 5, _MOST_JOURNAL_TOKENS))
        if len(shown) < FEWEST_ENTRIES or not self.files:
            return None
        files = self.files[-1:] if engine.small else self.files
        declined = [
            each.change
            for file in files
            for each in suggestions.about(db, self.agent, file, _DECLINED_SHOWN)
            if each.outcome != SuggestionOutcome.ADOPTED
        ]
        texts = {file: documents.read(db, self.agent, file) or "" for file in files}
        return InsightInput(texts, {entry.number: entry for entry in shown}, declined, engine.small)

    def request(self, db: Db, mirror: InsightInput, engine: Engine) -> Request:
        page: dict[str, Sequence[str]] = {}
        if not mirror.small:  # It would only copy them.
            for file, text in mirror.files.items():
                page[file] = [clip(text.strip(), engine.prompt_tokens // 5) or "(empty)"]
            declined = (change.new or change.old[0] for change in mirror.declined)
            page["Proposed before, and not taken up"] = [quote(clip(x, 40)) for x in declined]
        page["Journal"] = [
            quote(entry.text) if mirror.small else f"Entry {number}: {quote(entry.text)}"
            for number, entry in mirror.entries.items()
        ]
        return asking.request(PURPOSE, db, self.agent, engine, page, _schema(mirror), mirror)

    def check(self, mirror: InsightInput, reply: Reply) -> list[Edit]:
        if mirror.small:
            edits = _borne_out(mirror, asking.parse_small(_Edit, reply).new)
        else:
            edits = [_checked(mirror, each) for each in replies.parse(_Edits, reply).edits]
        return [edit for edit in edits if self._is_worth_putting(mirror, edit.change)][:_MOST_EDITS]

    def commit(self, txn: Txn, mirror: InsightInput, edits: list[Edit], call: int) -> None:
        for change, reason, evidence in edits:
            quoted = "; ".join(quote(clip(entry.text, 30)) for entry in evidence[-2:])
            why = f"{reason} {len(evidence)} of your entries bear on it, such as {quoted}".strip()
            cited = [*(entry.id for entry in evidence), f"call:{call}"]
            suggestions.add(txn, self.agent, change.file, change, why, self.agent, cited)
        PROGRESS.set(txn, self.agent, InsightProgress(txn.time, max(mirror.entries)))

    def _is_worth_putting(self, mirror: InsightInput, change: SelfEdit) -> bool:
        before = mirror.files[change.file]
        after = change.applied_to(before) or ""
        is_new = not change.is_made_in(before) and not any(
            activity.say_the_same(change.new, other.new) for other in mirror.declined
        )
        return is_new and len(after) <= max(self.limit, len(before))


def _checked(mirror: InsightInput, edit: _Edit) -> Edit:
    file, old = f"{edit.file.upper().removesuffix('.MD')}.md", edit.old.strip()
    if file not in mirror.files:
        raise InvalidReply(f"Only {' and '.join(mirror.files)} can be edited.")
    if old and mirror.files[file].count(old) != 1:
        raise InvalidReply(f"`old` must be a passage that {file} holds once, letter for letter.")
    if not (old or edit.new):
        raise InvalidReply("An edit needs `old`, `new` or both.")
    cited = sorted(set(edit.entries))
    if len(cited) < FEWEST_ENTRIES or not mirror.entries.keys() >= set(cited):
        raise InvalidReply(f"An edit must cite {FEWEST_ENTRIES} or more entries on this page.")
    change = SelfEdit(file, SuggestionKind.EDIT, [old] if old else [], edit.new)
    return Edit(change, edit.reason, [mirror.entries[number] for number in cited])


def _borne_out(mirror: InsightInput, sentence: str) -> list[Edit]:
    """Return a small model's sentence as an edit, if enough entries bear it out.

    A small model cites at random, so its evidence is found by the words that it shares.
    """
    terms = activity.terms_of(sentence)
    evidence = [e for e in mirror.entries.values() if len(terms & activity.terms_of(e.text)) > 1]
    change = SelfEdit(next(iter(mirror.files)), SuggestionKind.EDIT, [], sentence)
    return [Edit(change, "", evidence)] if len(evidence) >= FEWEST_ENTRIES else []


def _schema(mirror: InsightInput) -> Schema:
    if mirror.small:
        return shapes.record(new=asking.beginning("I often"))
    passage: dict[str, Any] = {"type": "string", "maxLength": _LONGEST_EDIT}
    edit = shapes.record(
        file=shapes.one_of(mirror.files),
        old=passage,
        new=passage,
        reason=shapes.text(LONGEST_SENTENCE),
        entries=shapes.list_of({"type": "integer"}, 6, FEWEST_ENTRIES),
    )
    return shapes.record(edits=shapes.list_of(edit, _MOST_EDITS))
