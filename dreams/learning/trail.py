"""The rows of learning as `society why` finds and follows them."""

import json
from collections.abc import Iterator

from dreams.learning import episodes, rulebook
from habitat import sources
from habitat.memory import query, words
from habitat.records import documents
from habitat.store.db import Db
from habitat.store.sql_table import Trail

_MOST_EPISODES = 8
_PUT_TO_THE_OPERATOR = (
    "SELECT 'put to the operator as petition:' || id || ', ' || coalesce(outcome, 'waiting')"
    " FROM petitions WHERE kind = 'edit' AND ? IN (SELECT value FROM json_each(sources))"
)


def of_episode(db: Db, number: int) -> Trail | None:
    select = "SELECT time, agent, act, outcome, appraisal, sources FROM episodes WHERE id = ?"
    if (row := db.row(select, number)) is None:
        return None
    time, agent, act, outcome, appraisal, packed = row
    history = [f"{dimension}: {verdict}" for dimension, verdict in json.loads(appraisal).items()]
    return Trail(time, f"{agent}'s episode", f"{act} → {outcome}", sources.unpack(packed), history)


def of_lesson(db: Db, number: int) -> Trail | None:
    if (row := db.row("SELECT time, agent, text FROM lessons WHERE id = ?", number)) is None:
        return None
    time, agent, text = row
    taught_by = [told.name for told in episodes.teaching(db, number)[:_MOST_EPISODES]]
    return Trail(time, f"{agent}'s lesson", text, taught_by)


def of_rule(db: Db, number: int) -> Trail | None:
    select = "SELECT time, agent, origin, ended, text, sources FROM policy_rules WHERE id = ?"
    if (row := db.row(select, number)) is None:
        return None
    time, agent, origin, ended, text, packed = row
    about = f"{agent}'s rule, written by {origin}{'' if ended is None else ', no longer held'}"
    history = [f"{m.mark} in episode:{m.episode}" for m in rulebook.marks(db, number)[::-1]]
    return Trail(time, about, text, sources.unpack(packed), history)


def of_suggestion(db: Db, number: int) -> Trail | None:
    columns = "time, kind, agent, file, outcome, old, new, reason, sources"
    if (row := db.row(f"SELECT {columns} FROM suggestions WHERE id = ?", number)) is None:
        return None
    time, kind, agent, file, outcome, old, new, reason, packed = row
    history = [*(f"removes: {each}" for each in json.loads(old)), reason]
    history += [told for (told,) in db.execute(_PUT_TO_THE_OPERATOR, f"suggestion:{number}")]
    about = f"{kind} in {agent}'s {file}, {outcome or 'waiting'}"
    return Trail(time, about, new or None, sources.unpack(packed), history)


def rules_saying(db: Db, agent: str, text: str) -> Iterator[str]:
    """Yield the rules, and the adopted edits of the self, that hold all these words."""
    wanted = set(words.terms(text[: query.LONGEST]))
    rows = db.rows(
        "SELECT 'policy:' || id, text, txn FROM policy_rules WHERE agent = ?1 UNION ALL"
        " SELECT 'suggestion:' || id, new, txn FROM suggestions"
        " WHERE agent = ?1 AND file != ?2 AND outcome IN ('adopted', 'held') ORDER BY txn DESC",
        agent,
        documents.POLICY,
    )
    return (name for name, said, _ in rows if wanted and wanted.issubset(words.terms(said)))
