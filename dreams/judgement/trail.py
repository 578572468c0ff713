"""Judgement's rows as `society why` follows them: `submission:3`, `opinion:7`, `hunch:2`."""

import json
from typing import NamedTuple

from actors.time import Instant
from habitat import sources as source_ids
from habitat.store.db import Db

_TRIALS_NAMED = 3


class Found(NamedTuple):
    time: Instant
    about: str
    text: str | None
    sources: tuple[str, ...]


def find(db: Db, kind: str, number: int) -> Found | None:
    finder = {"submission": _submission, "opinion": _opinion, "hunch": _hunch}.get(kind)
    return finder(db, number) if finder else None


def _submission(db: Db, number: int) -> Found | None:
    select = "SELECT time, agent, tool, outcome, text, sources FROM submissions WHERE id = ?"
    if (row := db.row(select, number)) is None:
        return None
    time, agent, tool, outcome, text, packed = row
    said = db.execute("SELECT id FROM opinions WHERE submission = ? ORDER BY id", number)
    sources = (*source_ids.unpack(packed), *(f"opinion:{opinion}" for (opinion,) in said))
    return Found(time, f"{agent}'s {tool} at the gate, {outcome or 'unfinished'}", text, sources)


def _opinion(db: Db, number: int) -> Found | None:
    columns = "time, submission, kind, passes, figure, text, origin, sources"
    if (row := db.row(f"SELECT {columns} FROM opinions WHERE id = ?", number)) is None:
        return None
    time, submission, kind, passes, figure, text, origin, packed = row
    about = f"{origin}'s {kind}: {'pass' if passes else 'reject'}"
    if figure is not None:
        about += f", {figure}% sure" if kind == "prediction" else f", {figure} of 10"
    sources = (*source_ids.unpack(packed), f"submission:{submission}")
    return Found(time, about, text or None, sources)


def _hunch(db: Db, number: int) -> Found | None:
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
    return Found(time, f"{about}, last tried on {latest}", text or None, source_ids.unpack(packed))
