"""The rows of learning as `society why` follows them."""

import json
from typing import NamedTuple

from actors.time import Instant
from dreams.learning import episodes, rulebook
from habitat import sources
from habitat.memory import words
from habitat.records import documents
from habitat.store.db import Db

_MOST_FOUND = 3
_MOST_EPISODES = 8
_ROWS = {
    "episode": "SELECT time, agent || '''s episode', act || ' → ' || outcome, sources"
    " FROM episodes",
    "lesson": "SELECT time, agent || '''s lesson', text, '[]' FROM lessons",
    "policy": "SELECT time, agent || '''s rule, written by ' || origin"
    " || iif(ended IS NULL, '', ', no longer held'), text, sources FROM policy_rules",
    "suggestion": "SELECT time, kind || ' in ' || agent || '''s ' || file || ', '"
    " || coalesce(outcome, 'waiting'), nullif(new, ''), sources FROM suggestions",
    "remark": "SELECT time, process || ' to ' || agent, text, sources FROM remarks",
    "drives": "SELECT time, agent || '''s drives', format('energy %d, novelty %d, company %d,"
    " coherence %d', energy, novelty, company, coherence), sources FROM drives",
    "goal": "SELECT time, agent || '''s goal, ' || status, title || ': ' || progress, sources"
    " FROM goals",
    "wake": "SELECT time, agent || '''s wake, ' || coalesce(outcome, 'open'), NULL, '[]'"
    " FROM wakes",
}
_PUT_TO_THE_OPERATOR = (
    "SELECT 'put to the operator as petition:' || id || ', ' || coalesce(outcome, 'waiting')"
    " FROM petitions WHERE kind = 'edit' AND ? IN (SELECT value FROM json_each(sources))"
)
TOLD_TO_A_WAKE = ("suggestion:", "remark:", "drives:")


class Found(NamedTuple):
    time: Instant
    about: str
    text: str | None
    sources: list[str]
    history: list[str]


def find(db: Db, kind: str, number: int) -> Found | None:
    if kind not in _ROWS or (row := db.row(f"{_ROWS[kind]} WHERE id = ?", number)) is None:
        return None
    time, about, text, packed = row
    cited, history = list(sources.unpack(packed)), []
    if kind == "episode":
        appraisal = json.loads(db.value("SELECT appraisal FROM episodes WHERE id = ?", number))
        history = [f"{dimension}: {verdict}" for dimension, verdict in appraisal.items()]
    elif kind == "lesson":
        cited = [told.name for told in episodes.teaching(db, number)[:_MOST_EPISODES]]
    elif kind == "policy":
        history = [f"{m.mark} in episode:{m.episode}" for m in rulebook.marks(db, number)[::-1]]
    elif kind == "suggestion":
        old, reason = db.row("SELECT old, reason FROM suggestions WHERE id = ?", number)
        history = [*(f"removes: {each}" for each in json.loads(old)), reason]
        history += [told for (told,) in db.execute(_PUT_TO_THE_OPERATOR, f"suggestion:{number}")]
    return Found(time, about, text, cited, history)


def saying(db: Db, agent: str, text: str) -> list[str]:
    """The newest rules, and adopted edits of the self, that hold all these words."""
    wanted = set(words.terms(text))
    rows = db.execute(
        "SELECT 'policy:' || id, text, txn FROM policy_rules WHERE agent = ?1 UNION ALL"
        " SELECT 'suggestion:' || id, new, txn FROM suggestions"
        " WHERE agent = ?1 AND file != ?2 AND outcome IN ('adopted', 'held') ORDER BY txn DESC",
        *(agent, documents.POLICY),
    )
    found = [name for name, said, _ in rows if wanted and wanted.issubset(words.terms(said))]
    return found[:_MOST_FOUND]
