"""Checks of what the operator types, the same for the commands and the page."""

from habitat.errors import BadInput
from habitat.settings import values
from habitat.text import decode

MAX_NOTE_BYTES = 1_000_000
MAX_ANSWER_CHARACTERS = 2_000
"""For the note that goes with an answer to an approval request."""


def note_in(data: bytes) -> str:
    """Return the text of a note to an agent."""
    if len(data) > MAX_NOTE_BYTES:
        raise BadInput(f"The note is longer than the limit of {MAX_NOTE_BYTES:,} bytes.")
    if not (text := decode(data, "The note").strip()):
        raise BadInput("The note is empty.")
    return text


def gift_of(amount: str) -> int:
    """Return a gift in micro-dollars."""
    if (micro_usd := values.typed("The amount", amount, values.micro_usd)) == 0:
        raise BadInput(f"The amount {amount!r} is nothing. Give more than $0.")
    return micro_usd
