"""The baseline's answers to the requests of judgement. It reads nothing that a prompt omits.

It understands a rubric or an anti-pattern only as far as that puts words to avoid in quotes.
"""

import re
from collections.abc import Iterable, Sequence
from random import Random
from typing import cast

from dreams.judgement import checks, learn, predict
from dreams.judgement.gate import SentBack
from dreams.judgement.judge_rules import JudgeRule
from habitat.model.baseline import LABEL, Baseline, Call, WakeStep
from habitat.model.protocol import Reply, Request
from habitat.text import to_json

_QUOTED = re.compile(r'["“`]([^"“”`\n]{2,60})["”`]')
_FORBIDS = re.compile(r"\b(no|not|never|nothing|avoids?|without)\b", re.IGNORECASE)


def _says(**fields: object) -> Reply:
    return Reply(to_json(fields))


def _found(standard: str, work: str) -> list[str]:
    return [phrase for phrase in _QUOTED.findall(standard) if phrase.casefold() in work.casefold()]


def _self_check(request: Request, _: Random) -> Reply:
    check = cast(checks.SelfCheck, request.facts)
    for name, meaning in check.anti_patterns.items():
        if found := _found(meaning, check.work.text):
            return _says(reason=f"{LABEL} It says `{found[0]}`.", fault=name)
    return _says(reason=f"{LABEL} It has none of the quoted words.", fault=checks.NO_FAULT)


def _grade(request: Request, _: Random) -> Reply:
    grade = cast(checks.Grade, request.facts)
    bans = "\n".join(filter(_FORBIDS.search, grade.rubric.splitlines()))
    if found := _found(bans, grade.work.text):
        return _says(reason=f"{LABEL} It says `{found[0]}`.", score=max(5 - 2 * len(found), 0))
    return _says(reason=f"{LABEL} It has none of the quoted words.", score=8)


def _predict(request: Request, _: Random) -> Reply:
    matched = cast(Sequence[JudgeRule], request.facts)
    if not matched:
        return _says(reason=f"{LABEL} A guess.", verdict="pass", confidence=50)
    surest = matched[0]
    return _says(
        reason=f"{LABEL} As before.",
        verdict="pass" if surest.passes else "reject",
        confidence=min(max(round(surest.confidence, -1), 50), 95),
    )


def _learn(request: Request, _: Random) -> Reply:
    """Blame a cue that the judge named, or that has met this verdict before."""
    judged, suspects = cast(learn.Surprise, request.facts)
    likely = [s.cue for s in suspects if s.named or s.run > 1 or s.alike > s.unlike]
    return _says(cues=likely[:1], reason=f"{LABEL} {judged.reason.replace(LABEL, '')[:80]}")


def _revise(step: WakeStep) -> Iterable[Call]:
    """Offer again what a gate has just sent back, less the words that were blamed."""
    turns = step.request.turns
    for returned in step.request.state(SentBack):
        blamed = [*returned.objection.cues, *_QUOTED.findall(returned.objection.reason)]
        if not (blamed and turns and returned.call in turns[-1].reply.calls):
            continue
        pattern = re.compile("|".join(map(re.escape, blamed)), re.IGNORECASE)
        revised = {
            name: pattern.sub("…", value) if isinstance(value, str) and " " in value else value
            for name, value in returned.arguments.items()
        }
        yield returned.call.name, revised


BASELINE = Baseline(
    acts=(_revise,),
    answers={
        checks.SELF_CHECK: _self_check,
        checks.GRADE: _grade,
        predict.PREDICT: _predict,
        learn.LEARN: _learn,
    },
    rank=50,
)
