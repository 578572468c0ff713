"""The tables of dreams and their lines."""

from collections.abc import Iterator
from typing import Any

from dreams.night import consolidate, records, story, tonight
from habitat import sources
from habitat.errors import BadInput
from habitat.memory import query, words
from habitat.records import journal
from habitat.store.db import Db
from habitat.store.export_tables import STAMP, Row, selected
from habitat.store.sql_table import (
    Arrival,
    Carried,
    Cited,
    Cursor,
    Forgetting,
    SqlTable,
    Trail,
    trail_from,
)

_dream = trail_from("dreams", "agent || '''s dream of ' || night", text="NULL")


def _lines(db: Db, dream: Row) -> list[Row]:
    return [line._asdict() for line in records.lines_of(db, dream["id"])]


def _trail_of_dream(db: Db, dream: int) -> Trail | None:
    lines = [f"dream:{dream}.{n + 1}" for n in range(len(records.lines_of(db, dream)))]
    return whole._replace(sources=lines) if (whole := _dream(db, dream)) else None


def _trail_of_line(db: Db, dream: int, number: int) -> Trail | None:
    whole, lines = _dream(db, dream), records.lines_of(db, dream)
    if whole is None or not 1 <= number <= len(lines):
        return None
    part, text, cited = lines[number - 1]
    return Trail(whole.time, f"{whole.about}, {part}", text, (*cited, *whole.sources))


def _lines_saying(db: Db, agent: str, text: str) -> Iterator[str]:
    wanted = set(words.terms(text[: query.LONGEST]))
    for (dream,) in db.rows("SELECT id FROM dreams WHERE agent = ? ORDER BY night DESC", agent):
        for number, line in enumerate(records.lines_of(db, dream), 1):
            as_in_the_file = f"{line.text} {' '.join(line.sources)}"
            if wanted and wanted.issubset(words.terms(as_in_the_file)):
                yield f"dream:{dream}.{number}"


def _not_in_a_journal(db: Db, packed: str) -> Iterator[str]:
    for source in sources.unpack(packed):
        entry = sources.parse_entry_id(source)
        if entry is None or journal.find(db, *entry) is None:
            yield source


def _line_arrives(row: dict[str, Any], arrival: Arrival) -> None:
    if any(True for _ in _not_in_a_journal(arrival.txn, row["sources"])):
        raise BadInput("The pod is malformed: a dream cites what is not in its journal.")


def _unfounded_lines(db: Db) -> Iterator[str]:
    for dream, cited in db.execute("SELECT dream, sources FROM dream_lines"):
        for source in _not_in_a_journal(db, cited):
            yield f"dream {dream} cites {source}, which is not in the journal"


TABLES = (
    SqlTable(
        "dream_lines",
        cited=Cited(
            "dream-line",
            trail_from("dream_lines", "'a line of dream:' || dream || ', ' || part"),
            # A line rests on its entries, and on the dream's call.
            distrust="origin, json_insert(sources, '$[#]',"
            " (SELECT json_extract(d.sources, '$[0]') FROM dreams d WHERE d.id = dream))",
        ),
        forgetting=Forgetting(is_own_words=True),
        pod=Carried(owner=None, refers={"dream": "dreams"}, arrive=_line_arrives),
    ),
    SqlTable(
        "dreams",
        other_exports=(
            selected(
                "dreams",
                "A dream",
                (*STAMP, "night", "text", "late", "sources"),
                decode={"late": bool},
                derive={"lines": _lines},
            ),
        ),
        cited=Cited(
            "dream",
            _trail_of_dream,
            distrust="origin, (SELECT json_group_array('dream-line:' || l.id) FROM dream_lines l"
            " WHERE l.dream = dreams.id)",
            part=_trail_of_line,
            search=_lines_saying,
        ),
        forgetting=Forgetting(is_own_words=True),
        pod=Carried(hearsay="sources ->> 0"),  # Its call.
    ),
    story.WEEKS,
    story.STORY,
)
CURSORS = (
    Cursor(consolidate.DREAMT_THROUGH),
    Cursor(story.TOLD_THROUGH),
    Cursor(tonight.LAST_QUEUED, "dreams"),
)
CHECKS = (_unfounded_lines,)
