"""Judgement's rows as `society why` follows them: `submission:3`, `opinion:7`, `hunch:2`."""

import json

from habitat import sources as source_ids
from habitat.store.db import Db
from habitat.store.sql_table import Trail

_TRIALS_NAMED = 3


def of_submission(db: Db, number: int) -> Trail | None:
    select = "SELECT time, agent, tool, outcome, text, sources FROM submissions WHERE id = ?"
    if (row := db.row(select, number)) is None:
        return None
    time, agent, tool, outcome, text, packed = row
    said = db.execute("SELECT id FROM opinions WHERE submission = ? ORDER BY id", number)
    sources = (*source_ids.unpack(packed), *(f"opinion:{opinion}" for (opinion,) in said))
    return Trail(time, f"{agent}'s {tool} at the gate, {outcome or 'unfinished'}", text, sources)


def of_opinion(db: Db, number: int) -> Trail | None:
    columns = "time, submission, kind, passes, figure, text, origin, sources"
    if (row := db.row(f"SELECT {columns} FROM opinions WHERE id = ?", number)) is None:
        return None
    time, submission, kind, passes, figure, text, origin, packed = row
    about = f"{origin}'s {kind}: {'pass' if passes else 'reject'}"
    if figure is not None:
        about += f", {figure}% sure" if kind == "prediction" else f", {figure} of 10"
    sources = (*source_ids.unpack(packed), f"submission:{submission}")
    return Trail(time, about, text or None, sources)


def of_hunch(db: Db, number: int) -> Trail | None:
    columns = "time, agent, judge, cues, passes, text, sources, outcome"
    if (row := db.row(f"SELECT {columns} FROM hunches WHERE id = ?", number)) is None:
        return None
    time, agent, judge, cues, passes, text, packed, outcome = row
    trials = db.rows(
        "SELECT verdict, borne_out FROM hunch_trials WHERE hunch = ? ORDER BY id", number
    )
    work = " + ".join(json.loads(cues)) or "other work"
    about = (
        f"{agent}'s rule that {judge} {'passes' if passes else 'rejects'} {work}, right "
        f"{sum(right for _, right in trials)} of {len(trials)} times, {outcome or 'in use'}"
    )
    latest = " ".join(f"opinion:{verdict}" for verdict, _ in trials[-_TRIALS_NAMED:])
    return Trail(time, f"{about}, last tried on {latest}", text or None, source_ids.unpack(packed))
