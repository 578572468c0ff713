"""The tables of what an agent learns from its acts, and is told by its support processes."""

import json
import re
from collections.abc import Sequence
from typing import Any

from dreams.learning import backlog, insight, rulebook, trail
from habitat.memory import graph
from habitat.records import documents
from habitat.store.db import Txn
from habitat.store.export_tables import STAMP, TEXT
from habitat.store.sql_table import (
    Arrival,
    Carried,
    Cited,
    Cursor,
    Forgetting,
    SqlTable,
    VersionOf,
    trail_from,
)


def _renew_digests(txn: Txn, rewritten: Sequence[int]) -> None:
    """Replace each digest, which would keep the old lesson from being learned afresh."""
    for lesson in rewritten:
        digest = graph.digest_of("rewritten", lesson)
        txn.execute("UPDATE lessons SET digest = ? WHERE id = ?", digest, lesson)


def _suggestion_arrives(row: dict[str, Any], arrival: Arrival) -> None:
    if re.match(r"[a-z]+:\d", row["subject"]):
        row["subject"] = " ".join(map(arrival.source, row["subject"].split()))


TABLES = (
    SqlTable(
        "lessons",
        meaning="What the critic drew from episodes",
        exported=(*STAMP, *TEXT),
        cited=Cited("lesson", trail.of_lesson),
        forgetting=Forgetting(is_own_words=True, after=_renew_digests),
        pod=Carried(),
    ),
    SqlTable(
        "episodes",
        meaning="An act, its outcome and the critic's appraisal",
        exported=(*STAMP, "act", "outcome", "appraisal", "lesson", "origin", "sources"),
        decode={"appraisal": json.loads},
        cited=Cited("episode", trail.of_episode),
        forgetting=Forgetting(is_own_words=True),
        pod=Carried(refers={"lesson": "lessons"}),
    ),
    SqlTable(
        "policy_rules",
        cited=Cited("policy", trail.of_rule, distrust=None, search=trail.rules_saying),
        forgetting=Forgetting(is_own_words=True, ends_if="text = ''"),
        pod=Carried(),
    ),
    SqlTable(
        "rule_marks",
        pod=Carried(owner=None, refers={"rule": "policy_rules", "episode": "episodes"}),
    ),
    SqlTable(
        "suggestions",
        meaning="A change to the self that was put to the agent",
        exported=(
            *STAMP,
            "file",
            "kind",
            "subject",
            "old",
            "new",
            "reason",
            "outcome",
            "wake",
            "sources",
        ),
        decode={"old": json.loads},
        cited=Cited("suggestion", trail.of_suggestion, is_shown_to_wakes=True),
        forgetting=Forgetting(prose=("old", "new")),
        pod=Carried(blank={"wake": None}, arrive=_suggestion_arrives),
    ),
    SqlTable(
        "remarks",
        meaning="A notice of repetition, or an offer of something untried",
        exported=(*STAMP, "process", "subject", *TEXT),
        cited=Cited(
            "remark", trail_from("remarks", "process || ' to ' || agent"), is_shown_to_wakes=True
        ),
        forgetting=Forgetting(is_own_words=True, names=("process",)),
        pod=Carried(),
    ),
    SqlTable(
        "drives",
        meaning="A reading of the homeostat",
        exported=(*STAMP, "energy", "novelty", "company", "coherence", "sources"),
        cited=Cited(
            "drives",
            trail_from(
                "drives",
                "agent || '''s drives'",
                text="format('energy %d, novelty %d, company %d, coherence %d', energy,"
                " novelty, company, coherence)",
            ),
            distrust=None,
            is_shown_to_wakes=True,
        ),
        pod=Carried(),
    ),
)
CURSORS = (
    Cursor(backlog.APPRAISED_THROUGH),
    Cursor(insight.PROGRESS, (None, None)),
    Cursor(rulebook.READ_THROUGH, VersionOf(documents.POLICY)),
)
