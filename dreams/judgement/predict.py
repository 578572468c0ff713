"""Foreseeing a verdict: from a proven rule with no call, or by asking with the rules that match."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from dreams.judgement import asking, judge_rules, records
from dreams.judgement.asking import OpinionQuestion
from dreams.judgement.judge_rules import JudgeRule
from dreams.judgement.records import Opinion, OpinionKind, Submission
from habitat.model import replies, shapes
from habitat.model.protocol import Block, Engine, Reply, Request
from habitat.model.replies import StrippedShape
from habitat.money.meter import CallAccount, Meter
from habitat.sources import SOCIETY
from habitat.store.db import Db
from habitat.store.writer import Store

PREDICT = "predict"


class _Prediction(StrippedShape):
    verdict: Annotated[Literal["pass", "reject"], BeforeValidator(lambda v: str(v).lower())]
    confidence: int = Field(ge=50, le=100)
    reason: str = ""


@dataclass(frozen=True)
class VerdictPrediction(OpinionQuestion):
    kind = OpinionKind.PREDICTION
    matched: Sequence[JudgeRule]

    def request(self, db: Db, work: Submission, engine: Engine) -> Request:
        matched = self.matched[:1] if engine.small else self.matched
        told = [(h._replace(reason="") if engine.small else h).describe() for h in matched]
        learned = [Block("rules", ("# What you have learned", *told))] if told else []
        confidence = {"type": "integer", "enum": [50, 60, 70, 80, 90, 95]}
        return Request(
            PREDICT,
            stable=(
                asking.instruction(db, PREDICT, work.agent, engine, judge=title_of(work.judge)),
                *(() if engine.small else asking.character(db, work.agent, engine)),
            ),
            fresh=(asking.shown(work, engine.prompt_tokens // 2), *learned),
            max_output_tokens=engine.max_output_tokens,
            schema=shapes.record(
                **({} if engine.small else {"reason": asking.sentence(engine)}),
                verdict=shapes.one_of(["pass", "reject"]),
                confidence=confidence,
            ),
            facts=matched,
        )

    def check(self, work: Submission, reply: Reply) -> Opinion:
        said = replies.parse(_Prediction, reply)
        shown = tuple(rule.source for rule in self.matched)
        reason = asking.tidy(said.reason)
        return Opinion(said.verdict == "pass", said.confidence, reason, work.agent, shown)


async def predict(
    store: Store,
    meter: Meter,
    account: CallAccount,
    work: Submission,
    kept: Sequence[JudgeRule],
    proof: int | None,
) -> Opinion:
    """Return the predicted verdict, from a proven rule or from the model.

    With no `proof`, every prediction is a call. Raises NoOpinion or Unavailable.
    """
    matched = judge_rules.matching(kept, work.text)
    if proof is None or (rule := judge_rules.proven(matched, proof)) is None:
        return await VerdictPrediction(work, matched).ask(store, meter, account)
    opinion = Opinion(rule.passes, rule.confidence, rule.reason, SOCIETY, (rule.source,))
    store.transact(records.opine, work, OpinionKind.PREDICTION, opinion)
    return opinion


def is_compiled(prediction: Opinion) -> bool:
    return prediction.origin == SOCIETY


def title_of(judge: str) -> str:
    return f"the {judge}" if judge in ("grader", "operator", "judge") else judge
