"""The mark of a home that began as a recording: what to say of it, and what not to call.

The mark is a file that every fork and backup keeps, so the store stays as it was lived. It names
the recorded models, and their calls in the store show how much of a history is recorded.
"""

import shlex
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from actors.time import iso
from habitat.errors import BadInput
from habitat.settings.load import fold
from habitat.store.db import Db
from habitat.text import read_text, to_json

FILE_NAME = "recording.json"
HOW_IT_WAS_MADE = (
    "A language model wrote the recorded replies by hand-off through a relay, not an API, "
    "at list prices that nobody paid."
)

_MAX_BYTES = 10_000
_LAST_REPLY = (
    "SELECT moments.time FROM calls JOIN moments ON moments.txn = calls.ended"
    " WHERE calls.id <= ? AND model IN (SELECT value FROM json_each(?))"
    " ORDER BY calls.id DESC LIMIT 1"
)


class Mark(BaseModel):
    models: list[str]
    last_call: int
    """It bounds the search in a fork that has lived long since."""


def mark_of(home: Path) -> Mark | None:
    if not (file := home / FILE_NAME).is_file():
        return None
    try:
        return Mark.model_validate_json(read_text(file, max_bytes=_MAX_BYTES))
    except ValidationError:
        raise BadInput(
            f"{file} is not as `society demo --recorded` writes it. "
            "Unpack the recording again, or rename the file if it is your own."
        ) from None


def notice(db: Db, home: Path) -> str | None:
    """Return the words to show with a history, if any of it is recorded."""
    mark = mark_of(home)
    until = mark and db.value(_LAST_REPLY, mark.last_call, to_json(mark.models))
    return f"This life is a recording up to {iso(until)}. {HOW_IT_WAS_MADE}" if until else None


def refuse_calls(home: Path, models: Iterable[str]) -> None:
    """Raise BadInput if one of these is recorded: anything may listen at its address now."""
    mark = mark_of(home)
    recorded = set(map(fold, mark.models)) if mark else set()
    if name := next((name for name in models if fold(name) in recorded), None):
        raise BadInput(
            f"{home} holds a recording, and its model {name!r} cannot be called.\n"
            "To go on, fork it with a model of your own, such as local, rules or anthropic:MODEL:\n"
            f"  society fork {shlex.quote(str(home))} NEW --model local"
        )
