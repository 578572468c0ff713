"""The forward model's store: a few rules about one judge, each with its record.

The store, the exports and `society why` call them hunches.
"""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dreams.judgement.cues import is_trait, key_of, shape_of
from dreams.judgement.records import Judged
from habitat import sources as source_ids
from habitat.store.db import Db, Txn
from habitat.text import quote, to_json

MOST_KEPT = 40
MOST_MATCHED = 4
TRIALS_REMEMBERED = 20


class JudgeRule(NamedTuple):
    id: int
    cues: tuple[str, ...]
    """Work matches if it shows them all. With none, it is about work that matches no other."""
    passes: bool
    reason: str
    record: tuple[bool, ...]
    """Whether its latest verdicts bore it out, the newest first."""
    last_tried: int

    @property
    def source(self) -> str:
        return f"hunch:{self.id}"

    @property
    def confidence(self) -> int:
        """The chance that it is right, in percent, by Laplace's rule of succession."""
        return round(100 * (sum(self.record) + 1) / (len(self.record) + 2))

    @property
    def is_about_words(self) -> bool:
        """Whether its cues are words, and not traits of form, which show only in finished work."""
        return bool(self.cues) and not any(map(is_trait, self.cues))

    @property
    def is_in_doubt(self) -> bool:
        return not self.record[0]

    def is_proven(self, proof: int) -> bool:
        return len(self.record) >= proof and all(self.record[:proof])

    def describe(self) -> str:
        work = f"Work with {' + '.join(self.cues)}" if self.cues else "Work that fits no other rule"
        why = f" {quote(self.reason)}" if self.reason else ""
        record = f"{sum(self.record)} of {len(self.record)} times"
        record += ", but not the last" * self.is_in_doubt
        return f"{work} was {'passed' if self.passes else 'rejected'} {record}.{why}"


def about(db: Db, agent: str, judge: str) -> tuple[JudgeRule, ...]:
    select = "SELECT id, cues, passes, text FROM hunches WHERE agent = ? AND judge = ?"
    rows = db.rows(f"{select} AND ended IS NULL ORDER BY id", agent, judge)
    return tuple(_with_record(db, *row) for row in rows)


def judges(db: Db, agent: str) -> list[str]:
    select = "SELECT DISTINCT judge FROM hunches WHERE agent = ? AND ended IS NULL ORDER BY judge"
    return [judge for (judge,) in db.execute(select, agent)]


def matching(kept: Sequence[JudgeRule], text: str) -> list[JudgeRule]:
    """Return the rules that match the text.

    The surest first. A rule gives way to a narrower one, which is an exception to it.
    """
    shape = shape_of(text).keys()
    fitting = [(rule, keys) for rule in kept if (keys := _keys(rule.cues)) <= shape]
    narrowest = [rule for rule, keys in fitting if not any(keys < more for _, more in fitting)]
    return sorted(narrowest, key=lambda rule: -rule.confidence)[:MOST_MATCHED]


def proven(matched: Sequence[JudgeRule], proof: int) -> JudgeRule | None:
    """Return the rule that may answer with no call, unless another that matches says otherwise."""
    if len({rule.passes for rule in matched}) != 1:
        return None
    return next((rule for rule in matched if rule.is_proven(proof)), None)


def try_out(txn: Txn, judged: Judged) -> None:
    """Put a verdict on the record of each rule that spoke to it, and retire those that fail."""
    for rule in matching(about(txn, judged.work.agent, judged.work.judge), judged.work.text):
        borne_out = rule.passes == judged.passes
        _add_trial(txn, rule.id, judged, borne_out)
        if not borne_out and _is_refuted(rule, (False, *rule.record)):
            txn.end("hunches", rule.id, outcome="refuted")


def add(
    txn: Txn, judged: Judged, cues: Sequence[str], reason: str, origin: str, sources: Iterable[str]
) -> None:
    """Add a rule, with the verdict that prompted it as its first trial."""
    agent, judge = judged.work.agent, judged.work.judge
    kept = about(txn, agent, judge)
    if same := next((rule for rule in kept if _keys(rule.cues) == _keys(cues)), None):
        if same.passes == judged.passes or not cues:
            return
        txn.end("hunches", same.id, outcome="reversed")
    elif len(kept) >= MOST_KEPT:
        idlest = min((rule for rule in kept if rule.cues), key=lambda rule: rule.last_tried)
        txn.end("hunches", idlest.id, outcome="unused")
    rule = txn.insert(
        "hunches",
        agent=agent,
        judge=judge,
        cues=to_json(list(cues)),
        passes=judged.passes,
        text=reason,
        origin=origin,
        sources=source_ids.pack([f"opinion:{judged.verdict}", *sources]),
    )
    _add_trial(txn, rule, judged, True)


def _is_refuted(rule: JudgeRule, record: Sequence[bool]) -> bool:
    """Return whether a rule that has just been wrong is to be retired.

    What no other rule explains may well come in runs, so the rule for the rest gets longer.
    """
    wrong = record.count(False)
    if not rule.cues:
        return 2 * wrong > len(record)
    return not record[1] or 3 * wrong > len(record)


def _add_trial(txn: Txn, rule: int, judged: Judged, borne_out: bool) -> None:
    agent = judged.work.agent
    txn.insert("hunch_trials", agent=agent, hunch=rule, verdict=judged.verdict, borne_out=borne_out)


def _with_record(db: Db, rule: int, cues: str, passes: int, reason: str) -> JudgeRule:
    latest = "SELECT borne_out, verdict FROM hunch_trials WHERE hunch = ? ORDER BY id DESC LIMIT ?"
    trials = db.rows(latest, rule, TRIALS_REMEMBERED)
    record = tuple(bool(borne_out) for borne_out, _ in trials)
    return JudgeRule(rule, tuple(json.loads(cues)), bool(passes), reason, record, trials[0][1])


def _keys(cues: Iterable[str]) -> frozenset[str]:
    return frozenset(map(key_of, cues))
