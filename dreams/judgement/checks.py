"""The two checks of a gate: the author's own, against anti-patterns, and a grader's."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import Field

from dreams.judgement import asking
from dreams.judgement.asking import OpinionQuestion
from dreams.judgement.records import Opinion, OpinionKind, Submission
from habitat.model import replies, shapes
from habitat.model.protocol import Block, Engine, Reply, Request
from habitat.model.replies import InvalidReply, StrippedShape
from habitat.store.db import Db

SELF_CHECK = "self-check"
GRADE = "grade"
GRADER = "grader"
NO_FAULT = "none"


class _Finding(StrippedShape):
    fault: str
    reason: str = ""


class _Grade(StrippedShape):
    reason: str = Field(min_length=1)
    score: int = Field(ge=0, le=10)


@dataclass(frozen=True)
class SelfCheck(OpinionQuestion):
    kind = OpinionKind.SELF_CHECK
    anti_patterns: Mapping[str, str]

    def request(self, db: Db, work: Submission, engine: Engine) -> Request:
        listed = (f"- {name}: {meaning}" for name, meaning in self.anti_patterns.items())
        fault = shapes.one_of([NO_FAULT, *self.anti_patterns])
        # Asked for a reason, a small model only recites the fault's meaning.
        reason = {} if engine.small else {"reason": asking.sentence(engine)}
        request = Request(
            SELF_CHECK,
            stable=(
                asking.instruction(db, SELF_CHECK, work.agent, engine, tool=work.tool),
                Block("anti-patterns", ("# Faults", *listed)),
            ),
            fresh=(asking.shown(work),),
            max_output_tokens=engine.max_output_tokens,
            schema=shapes.record(**reason, fault=fault),
            facts=self,
        )
        return asking.whole(request, engine)

    def check(self, work: Submission, reply: Reply) -> Opinion:
        finding = replies.parse(_Finding, reply)
        names = {name.casefold(): name for name in (NO_FAULT, *self.anti_patterns)}
        if (fault := names.get(finding.fault.casefold())) is None:
            raise InvalidReply(f"The fault must be one of: {', '.join(names.values())}.")
        reason = finding.reason
        if fault != NO_FAULT:
            reason = f"{fault}: {reason or self.anti_patterns[fault]}"
        return Opinion(fault == NO_FAULT, None, asking.tidy(reason), work.agent)


@dataclass(frozen=True)
class Grade(OpinionQuestion):
    """It sees the rubric and the work, and nothing of the wake that made it."""

    kind = OpinionKind.VERDICT
    rubric: str
    pass_mark: int

    def request(self, db: Db, work: Submission, engine: Engine) -> Request:
        is_peer = work.judge != GRADER
        grader = work.judge if is_peer else "a grader"
        request = Request(
            GRADE,
            stable=(
                asking.instruction(db, GRADE, work.agent, engine, grader=grader, tool=work.tool),
                *(asking.character(db, work.judge, engine) if is_peer else ()),
                Block("rubric", ("# The rubric", self.rubric)),
            ),
            fresh=(asking.shown(work),),
            max_output_tokens=engine.max_output_tokens,
            schema=shapes.record(
                reason=asking.sentence(engine), score={"type": "integer", "enum": list(range(11))}
            ),
            facts=self,
        )
        return asking.whole(request, engine)

    def check(self, work: Submission, reply: Reply) -> Opinion:
        grade = replies.parse(_Grade, reply)
        passes = grade.score >= self.pass_mark
        return Opinion(passes, grade.score, asking.tidy(grade.reason), work.judge)
