"""Case by case: predict, and only then see the verdict and learn from it."""

from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

from dreams.judgement import judge_rules, learn, records
from dreams.judgement.asking import NoOpinion, tidy
from dreams.judgement.judge_rules import JudgeRule
from dreams.judgement.predict import predict
from dreams.judgement.records import Opinion, OpinionKind, Submission, SubmissionOutcome
from habitat.store.db import Txn
from society.lab.foresee.cases import Case
from society.lab.foresee.copies import AgentCopy

_TOOL = "case"


class Trial(NamedTuple):
    case: Case
    prediction: Opinion | None
    """None if the model gave no usable answer."""
    control: Opinion | None
    """By the same agent on the same model, with its rules as they were at the start."""
    tokens: int
    """Read and written, to predict and to learn. The control's are not counted."""
    rules: int
    proven: int


async def trials(
    copy: AgentCopy, cases: Sequence[Case], judge: str, proof: int | None
) -> AsyncIterator[Trial]:
    """Raises Unavailable."""
    store, name = copy.store, copy.account.agent
    at_first = judge_rules.about(store, name, judge)

    async def foresee(text: str, kept: Sequence[JudgeRule]) -> tuple[Submission, Opinion | None]:
        work = store.transact(records.submit, name, None, _TOOL, judge, text, ())
        try:
            return work, await predict(store, copy.meter, copy.account, work, kept, proof)
        except NoOpinion:
            return work, None

    for case in cases:
        text, reason = map(copy.scrubber.text, (case.input, case.reason))
        _, control = await foresee(text, at_first)
        tokens_before = copy.account.tokens
        work, prediction = await foresee(text, judge_rules.about(store, name, judge))
        store.transact(_reveal, work, Opinion(case.passes, None, tidy(reason), judge))
        await learn.learn_next(store, copy.meter, copy.account)
        kept = judge_rules.about(store, name, judge)
        proven = sum(rule.is_proven(proof) for rule in kept) if proof else 0
        yield Trial(
            case, prediction, control, copy.account.tokens - tokens_before, len(kept), proven
        )


def _reveal(txn: Txn, work: Submission, verdict: Opinion) -> None:
    records.opine(txn, work, OpinionKind.VERDICT, verdict)
    records.close(
        txn, work, SubmissionOutcome.PASSED if verdict.passes else SubmissionOutcome.SENT_BACK
    )
