"""Paid calls made for a copy of an agent: outside the home's history, but inside its caps."""

from habitat.store.db import Db


def spent(db: Db, day: str | None = None, agent: str | None = None) -> int:
    """Return the spend in all, or by day and agent. An open call counts at its worst case."""
    select = (
        "SELECT sum(micro_usd) FROM side_calls"
        " WHERE day = coalesce(?, day) AND agent = coalesce(?, agent)"
    )
    return db.value(select, day, agent) or 0


def reserve(db: Db, day: str, agent: str, process: str, model: str, worst: int) -> int:
    add = "INSERT INTO side_calls VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id"
    [(call,)] = db.rows(add, day, agent, process, model, worst)
    return int(call)


def settle(db: Db, call: int, micro_usd: int) -> None:
    db.execute("UPDATE side_calls SET micro_usd = ? WHERE id = ?", micro_usd, call)
