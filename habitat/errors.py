"""Errors that a person should read, as opposed to faults in the code."""

import difflib
from collections.abc import Iterable


class Failure(Exception):
    """Something went wrong that the message explains. A command exits 1."""


class BadInput(Failure):
    """What was typed or saved is wrong; the message names the cause and the fix. Exits 2."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    by_folded = {option.casefold(): option for option in known}
    if close := difflib.get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean {by_folded[close[0]]!r}?"
    options = list(by_folded.values())
    if not options:
        return "There are none."
    return f"Choose from: {', '.join(options[:20])}{', …' if len(options) > 20 else '.'}"
