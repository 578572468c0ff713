"""Changes to the self that are put to an agent, and what it did with each."""

import json
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from actors.time import DAY, Instant
from dreams.learning import rulebook
from habitat import sources as source_ids
from habitat.records import documents
from habitat.store.db import Db, Txn, until_written
from habitat.text import to_json

_LIFE = 14 * DAY


class SuggestionKind(StrEnum):
    ADD = "add"
    MERGE = "merge"
    REPLACE = "replace"
    """A new rule, in the room that the least used give up."""
    STRENGTHEN = "strengthen"
    RETIRE = "retire"
    EDIT = "edit"
    """Of SOUL or IDENTITY."""


class SuggestionOutcome(StrEnum):
    ADOPTED = "adopted"
    IGNORED = "ignored"
    HELD = "held"
    """The agent adopted it, and it went to the operator for approval."""
    LAPSED = "lapsed"
    """It no longer applied, or was never shown."""
    WITHHELD = "withheld"
    """It was considered at night, and not put to the agent."""


class SelfEdit(NamedTuple):
    file: str
    kind: str
    old: Sequence[str]
    new: str

    def applied_to(self, text: str) -> str | None:
        """Return the text with this edit made, or None if what it removes is no longer there."""
        if self.file == documents.POLICY:
            return rulebook.edited(
                text, self.old, self.new, first=self.kind == SuggestionKind.STRENGTHEN
            )
        if not self.old:
            return f"{text.rstrip()}\n{self.new}\n".lstrip("\n")
        return text.replace(self.old[0], self.new) if text.count(self.old[0]) == 1 else None

    def is_made_in(self, text: str) -> bool:
        return self.new in text and not any(old in text for old in self.old if old not in self.new)


class Suggestion(NamedTuple):
    id: int
    time: Instant
    change: SelfEdit
    reason: str
    origin: str
    outcome: str | None
    txn: int

    @property
    def name(self) -> str:
        return f"suggestion:{self.id}"


def add(
    txn: Txn,
    agent: str,
    subject: str,
    change: SelfEdit,
    reason: str,
    origin: str,
    sources: Sequence[str],
) -> int:
    return txn.insert(
        "suggestions",
        agent=agent,
        subject=subject,
        file=change.file,
        kind=change.kind,
        old=to_json(list(change.old)),
        new=change.new,
        reason=reason,
        origin=origin,
        sources=source_ids.pack(sources),
    )


def close(txn: Txn, suggestion: int, outcome: SuggestionOutcome, wake: int | None = None) -> None:
    txn.end("suggestions", suggestion, outcome=outcome, wake=wake)


@until_written("suggestions")
def waiting(db: Db, agent: str, /) -> Sequence[Suggestion]:
    """Return the agent's open suggestions, oldest first."""
    return _select(db, "agent = ? AND ended IS NULL ORDER BY id", agent)


def about(db: Db, agent: str, subject: str, limit: int = 1) -> list[Suggestion]:
    """Return the suggestions on a subject, the newest first."""
    return _select(db, "agent = ? AND subject = ? ORDER BY id DESC LIMIT ?", agent, subject, limit)


def let_old_ones_lapse(txn: Txn, agent: str) -> None:
    for suggestion in waiting(txn, agent):
        if txn.time - suggestion.time > _LIFE:
            close(txn, suggestion.id, SuggestionOutcome.LAPSED)


def _select(db: Db, condition: str, *values: object) -> list[Suggestion]:
    columns = "id, time, file, kind, old, new, reason, origin, outcome, txn"
    return [
        Suggestion(id, time, SelfEdit(file, kind, json.loads(old), new), *rest)
        for id, time, file, kind, old, new, *rest in db.execute(
            f"SELECT {columns} FROM suggestions WHERE {condition}", *values
        )
    ]
