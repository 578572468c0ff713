"""Work that was put before a gate, and what was said of it."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from habitat import sources as source_ids
from habitat.store.db import Db, Txn


class OpinionKind(StrEnum):
    SELF_CHECK = "self-check"
    PREDICTION = "prediction"
    VERDICT = "verdict"


class SubmissionOutcome(StrEnum):
    PASSED = "passed"
    SENT_BACK = "sent back"
    FORESEEN = "held back"
    """By the agent's own prediction, so the judge never saw it."""
    REFERRED = "referred"
    """To the operator, whose verdict may come later."""
    DROPPED = "dropped"
    UNCHECKED = "unchecked"
    """A check could not be made, so the work did not go out."""


class Submission(NamedTuple):
    id: int
    agent: str
    tool: str
    judge: str
    text: str

    @property
    def source(self) -> str:
        return f"submission:{self.id}"


class Opinion(NamedTuple):
    passes: bool
    figure: int | None
    """A prediction's confidence in percent, or a grader's score out of ten."""
    text: str
    origin: str
    sources: tuple[str, ...] = ()


class Judged(NamedTuple):
    verdict: int
    """The opinion's id."""
    work: Submission
    passes: bool
    reason: str


_SUBMISSION = "s.id, s.agent, s.tool, s.judge, s.text"
_JUDGED = (
    f"SELECT o.id, o.passes, o.text, {_SUBMISSION} FROM opinions o"
    " JOIN submissions s ON s.id = o.submission WHERE o.agent = ? AND o.kind = 'verdict'"
)


def submit(
    txn: Txn, agent: str, wake: int | None, tool: str, judge: str, text: str, sources: Iterable[str]
) -> Submission:
    about = {"agent": agent, "wake": wake, "tool": tool, "judge": judge, "origin": agent}
    number = txn.insert("submissions", **about, text=text, sources=source_ids.pack(sources))
    return Submission(number, agent, tool, judge, text)


def close(txn: Txn, work: Submission, outcome: SubmissionOutcome) -> None:
    txn.end("submissions", work.id, outcome=outcome.value)


def opine(txn: Txn, work: Submission, kind: OpinionKind, opinion: Opinion) -> None:
    said = opinion._asdict() | {"sources": source_ids.pack(opinion.sources)}
    txn.insert("opinions", agent=work.agent, submission=work.id, kind=kind.value, **said)


def opinion_of(db: Db, work: Submission, kind: OpinionKind) -> Opinion | None:
    row = db.row(
        "SELECT passes, figure, text, origin, sources FROM opinions"
        " WHERE submission = ? AND kind = ?",
        work.id,
        kind.value,
    )
    return row and Opinion(bool(row[0]), row[1], row[2], row[3], source_ids.unpack(row[4]))


def referred(db: Db, agent: str, tool: str, call: str) -> list[Submission]:
    """Return the submissions that one model call put to the operator."""
    select = (
        f"SELECT {_SUBMISSION} FROM submissions s"
        " WHERE agent = ? AND sources = ? AND tool = ? AND outcome = 'referred' ORDER BY id"
    )
    return list(map(Submission._make, db.execute(select, agent, source_ids.pack([call]), tool)))


def next_judged(db: Db, agent: str, after_verdict: int) -> Judged | None:
    found = _judged(db, "AND o.id > ? ORDER BY o.id LIMIT 1", agent, after_verdict)
    return found[0] if found else None


def lately_judged(db: Db, agent: str, judge: str, count: int, before: int = 2**62) -> list[Judged]:
    """Return a judge's latest verdicts on the agent's work, the newest first."""
    clause = "AND s.judge = ? AND o.id < ? ORDER BY o.id DESC LIMIT ?"
    return _judged(db, clause, agent, judge, before, count)


def _judged(db: Db, clause: str, *values: object) -> list[Judged]:
    return [
        Judged(verdict, Submission._make(work), bool(passes), reason)
        for verdict, passes, reason, *work in db.execute(f"{_JUDGED} {clause}", *values)
    ]
