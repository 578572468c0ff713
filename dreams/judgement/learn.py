"""Learning from a verdict. Only one that no rule foresaw is worth a call."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from pydantic import Field

from dreams.judgement import asking, judge_rules, records
from dreams.judgement.cues import is_trait, key_of, shape_of
from dreams.judgement.judge_rules import JudgeRule
from dreams.judgement.predict import title_of
from dreams.judgement.records import Judged
from habitat.agent.process import Process, run_once
from habitat.model import replies, shapes
from habitat.model.protocol import Block, Engine, Reply, Request
from habitat.model.replies import InvalidReply, StrippedShape
from habitat.money.meter import CallAccount, Meter
from habitat.sources import SOCIETY
from habitat.store.db import Db, Txn
from habitat.store.state import Slot
from habitat.store.writer import Store
from habitat.text import quote

LEARN = "foresight"
LEARNED_THROUGH = Slot[int]("verdicts learned", int, 0)

_VERDICTS_RECALLED = 120
_SIGHTINGS_COUNTED = 8
_MOST_CUES = 3
_ALMOST_ALWAYS = 80
_REASON_TOKENS = 30


class Suspect(NamedTuple):
    """A cue of the work, and how the latest earlier work that showed it fared."""

    cue: str
    alike: int
    """How often it met the same verdict."""
    unlike: int
    run: int
    """How many of the very latest, in a row, met the same verdict."""
    named: bool
    """In the judge's reason."""

    @property
    def weight(self) -> float:
        return (self.alike + 1) / (self.alike + self.unlike + 2) + self.run / 4 + self.named / 2

    def describe(self) -> str:
        if not self.alike + self.unlike:
            return f"- {self.cue}: new"
        return f"- {self.cue}: {self.alike} of {self.alike + self.unlike}, last {self.run}"


class Surprise(NamedTuple):
    judged: Judged
    suspects: Sequence[Suspect]


class _Rule(StrippedShape):
    cues: list[str] = Field(max_length=_MOST_CUES)
    reason: str = ""


async def learn_next(store: Store, meter: Meter, account: CallAccount) -> str:
    """Take in the agent's oldest verdict that it has not learned from. Raises Unavailable."""
    if (judged := unlearned(store, account.agent)) is None:
        return "nothing new"
    kept = judge_rules.about(store, account.agent, judged.work.judge)
    if _is_explained(judged, kept) or not (suspects := _suspects(store, judged, kept)):
        store.transact(_take_in, judged)
        return "no new rule"
    return await run_once(_Revise(Surprise(judged, suspects)), store, meter, account)


def unlearned(db: Db, agent: str) -> Judged | None:
    return records.next_judged(db, agent, LEARNED_THROUGH.get(db, agent))


@dataclass(frozen=True)
class _Revise(Process[Surprise, _Rule]):
    skip_event = LEARN

    surprise: Surprise

    def find(self, db: Db, engine: Engine) -> Surprise:
        return self.surprise._replace(suspects=self.surprise.suspects[: 3 if engine.small else 8])

    def request(self, db: Db, surprise: Surprise, engine: Engine) -> Request:
        judged, suspects = surprise
        work, went = judged.work, "passed" if judged.passes else "rejected"
        verdict = f"It was {went}. {quote(asking.tidy(judged.reason)) if judged.reason else ''}"
        counted = (f"- {s.cue}" if engine.small else s.describe() for s in suspects)
        cue = shapes.one_of(suspect.cue for suspect in suspects)
        fewest, most = (1, 1) if engine.small else (0, _MOST_CUES)
        return Request(
            LEARN,
            stable=(asking.instruction(db, LEARN, work.agent, engine, judge=title_of(work.judge)),),
            fresh=(
                asking.shown(work, engine.prompt_tokens // 2),
                Block("verdict", ("# The verdict", verdict.strip())),
                Block("cues", ("# Cues", *counted)),
            ),
            max_output_tokens=engine.max_output_tokens,
            schema=shapes.record(
                cues=shapes.list_of(cue, most, fewest),
                **({} if engine.small else {"reason": {"type": "string", "maxLength": 90}}),
            ),
            facts=surprise,
        )

    def check(self, surprise: Surprise, reply: Reply) -> _Rule:
        rule, shape = replies.parse(_Rule, reply), shape_of(surprise.judged.work.text)
        if absent := [cue for cue in rule.cues if key_of(cue) not in shape]:
            raise InvalidReply(f"{quote(absent[0][:40])} is not a cue of this work.")
        cues = dict.fromkeys(shape[key_of(cue)] for cue in rule.cues)
        reason = asking.tidy(rule.reason or surprise.judged.reason, _REASON_TOKENS)
        return _Rule(cues=list(cues), reason=reason)

    def commit(self, txn: Txn, surprise: Surprise, rule: _Rule, call: int) -> None:
        judged = surprise.judged
        if rule.cues:
            judge_rules.add(
                txn, judged, rule.cues, rule.reason, judged.work.agent, [f"call:{call}"]
            )

    def advance(self, txn: Txn, surprise: Surprise) -> None:
        _take_in(txn, surprise.judged)


def _is_explained(judged: Judged, kept: Sequence[JudgeRule]) -> bool:
    """Return whether the rules already account for the verdict.

    A pass needs no cue where passing is usual. A rejection does, unless little else happens.
    """
    if any(
        h.cues and h.passes == judged.passes for h in judge_rules.matching(kept, judged.work.text)
    ):
        return True
    usual = next((rule for rule in kept if not rule.cues), None)
    if judged.passes:
        return usual is None or usual.passes
    return usual is not None and not usual.passes and usual.confidence >= _ALMOST_ALWAYS


def _take_in(txn: Txn, judged: Judged) -> None:
    work = judged.work
    if judge_rules.matching(judge_rules.about(txn, work.agent, work.judge), work.text):
        judge_rules.try_out(txn, judged)
    else:
        judge_rules.add(txn, judged, (), "", SOCIETY, ())
    LEARNED_THROUGH.set(txn, work.agent, judged.verdict)


def _suspects(db: Db, judged: Judged, kept: Sequence[JudgeRule]) -> list[Suspect]:
    """Return the cues that may have caused the verdict.

    The likeliest first. A verdict that a rule already explains counts for no other cue.
    """
    work = judged.work
    explaining = [h for h in kept if h.cues and h.passes == judged.passes]
    earlier = [
        (shape_of(past.work.text), past.passes == judged.passes)
        for past in records.lately_judged(
            db, work.agent, work.judge, _VERDICTS_RECALLED, judged.verdict
        )
        if past.passes != judged.passes or not judge_rules.matching(explaining, past.work.text)
    ]
    named = shape_of(judged.reason)
    suspects = []
    for key, cue in shape_of(work.text).items():
        fates = [alike for shape, alike in earlier if key in shape][:_SIGHTINGS_COUNTED]
        run = len(list(takewhile(bool, fates)))
        is_named = key in named and not is_trait(key)
        if run or is_named or not fates:
            suspects.append(Suspect(cue, sum(fates), fates.count(False), run, is_named))
    return sorted(suspects, key=lambda suspect: -suspect.weight)
