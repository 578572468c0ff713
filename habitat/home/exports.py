"""The tables of `society export`: the history, in a form that outlasts the store's own."""

from collections.abc import Iterator, Mapping

from dreams.night import records
from habitat.memory import exports as memory
from habitat.model import transcripts
from habitat.records import journal
from habitat.store.db import Db
from habitat.store.export_tables import Row, Table, selected
from habitat.trust import exports as trust
from society.features.channels import exports as channels
from society.features.earning import exports as earning
from society.features.embodiment import exports as embodiment
from society.features.federation import exports as kin
from society.features.publishing import exports as works
from society.features.web_input import exports as reading


def _transcripts(db: Db) -> Iterator[Row]:
    for call in TABLES["calls"].rows(db):
        about = {key: call[key] for key in ("id", "time", "agent", "process", "model")}
        yield about | (transcripts.load(db, call["id"]) or {"request": None, "reply": None})


def _dream_lines(db: Db, dream: Row) -> list[Row]:
    return [line._asdict() for line in records.lines_of(db, dream["id"])]


_ROW = ("id", "time", "agent")
_TEXT = ("text", "origin", "sources")
_FILE = ("id", "time", "nullif(agent, '') AS agent", "path AS file", "version", *_TEXT)
_IN_WORLD = ("id", "at AS time", "world", "player AS agent", "kind")
_IS_SELF = "path IN ('SOUL.md', 'IDENTITY.md', 'POLICY.md')"

TABLES: Mapping[str, Table] = {
    "journal": Table(
        ("id", "time", "agent", "text", "trigger", "sources", "link"),
        lambda db: (entry.as_json() for entry in journal.everyones(db)),
    ),
    "ledger": selected(
        ("id", "time", "nullif(account, '@society') AS agent", "kind", "micro_usd", "memo"),
        "ledger WHERE account = '@society' OR account NOT LIKE '@%'",
    ),
    "calls": selected(
        (
            *(*_ROW, "process", "model", "coalesce(input_tokens, 0) AS input_tokens"),
            "coalesce(output_tokens, 0) AS output_tokens",
            "coalesce(micro_usd, 0) AS micro_usd",
            "coalesce(cached_tokens, 0) AS cached_tokens",
            "coalesce(outcome, 'open') AS outcome",
            *("detail", "reserved AS reserved_micro_usd", "agent_micro_usd", "paid", "wake"),
        ),
        "calls",
    ),
    "dreams": selected((*_ROW, "night", "text", "late", "sources"), "dreams", lines=_dream_lines),
    **channels.TABLES,
    "actions": selected(
        (*_ROW, "wake", "call", "tool", "arguments", "outcome", "result", "origin"), "actions"
    ),
    "transcripts": Table((*_ROW, "process", "model", "request", "reply"), _transcripts),
    "selves": selected(_FILE, f"documents WHERE {_IS_SELF}"),
    "beliefs": Table(memory.FIELDS, memory.beliefs),
    "events": selected((*_ROW, "kind", *_TEXT), "events"),
    "wakes": selected((*_ROW, "trigger", "outcome", "micro_usd"), "wakes"),
    "goals": selected((*_ROW, "title", "progress", "status", "sources"), "goals"),
    "files": selected(_FILE, f"documents WHERE NOT {_IS_SELF}"),
    "outside": selected((*_ROW, "wake", "kind", "text", "origin"), "outside"),
    "world_inputs": selected((*_IN_WORLD, "data"), "world_inputs"),
    "world_events": selected((*_IN_WORLD, "text"), "world_events"),
    "world_frames": Table(embodiment.FIELDS, embodiment.frames),
    "inbox": selected(
        (
            *(*_ROW, "kind", "subject", "text", "reason"),
            *("coalesce(outcome, 'waiting') AS outcome", "answer", "sources", "decided_by"),
        ),
        "petitions",
    ),
    "votes": selected(
        ("id", "time", "origin AS agent", "petition", "yes", "text", "sources"), "votes"
    ),
    "wishes": selected(
        (*_ROW, "text", "coalesce(outcome, 'open') AS outcome", "sources"), "wishes"
    ),
    "submissions": selected((*_ROW, "wake", "tool", "judge", "outcome", *_TEXT), "submissions"),
    "opinions": selected((*_ROW, "submission", "kind", "passes", "figure", *_TEXT), "opinions"),
    "hunches": selected((*_ROW, "judge", "cues", "passes", "outcome", *_TEXT), "hunches"),
    "episodes": selected(
        (*_ROW, "act", "outcome", "appraisal", "lesson", "origin", "sources"), "episodes"
    ),
    "lessons": selected((*_ROW, *_TEXT), "lessons"),
    "suggestions": selected(
        (*_ROW, "file", "kind", "subject", "old", "new", "reason", "outcome", "wake", "sources"),
        "suggestions",
    ),
    "remarks": selected((*_ROW, "process", "subject", *_TEXT), "remarks"),
    "drives": selected((*_ROW, "energy", "novelty", "company", "coherence", "sources"), "drives"),
    "pulses": selected((*_ROW, "actor", "text"), "pulses"),
    **trust.TABLES,
    **reading.TABLES,
    **earning.TABLES,
    **works.TABLES,
    **kin.TABLES,
}
