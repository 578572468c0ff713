"""DOCTRINE.md as a list of rules. An operation changes its own rules, and not a byte besides."""

import re
from typing import Literal, NamedTuple

from habitat.errors import BadInput
from habitat.text import clip, quote

Verb = Literal["add", "merge", "retire"]

# What is not a list item, or is one inside a code block or a comment, is a person's prose.
_PARTS = re.compile(
    r"^(?P<fence>```|~~~).*?(?:^(?P=fence)|\Z)|<!--.*?(?:-->|\Z)"
    r"|^(?P<mark>(?:[-*+]|\d{1,9}[.)])[ \t]+)"
    r"(?P<text>[^\n]*\w[^\n]*(?:\n[ \t]+\S[^\n]*)*)\n?",
    re.MULTILINE | re.DOTALL,
)


class RuleOperation(NamedTuple):
    verb: Verb
    text: str
    """The new rule. Empty for `retire`."""
    replaces: tuple[str, ...]
    """Rules by their words, since numbers shift whenever the file is edited."""


def rules_of(doctrine: str) -> list[str]:
    return list(dict.fromkeys(map(_words, _items(doctrine))))


def prose_of(doctrine: str) -> str:
    return " ".join(_PARTS.sub(lambda part: "" if part["text"] else part[0], doctrine).split())


def gist(rule: str) -> str:
    """Return a key that is equal for two spellings of one rule."""
    return " ".join(re.findall(r"\w+", rule.casefold()))


def apply(doctrine: str, operation: RuleOperation, max_rules: int) -> str:
    """Return the doctrine after the operation.

    Raises BadInput if the operation does not fit the doctrine as it now reads.
    """
    rules = rules_of(doctrine)
    for rule in operation.replaces:
        if rule not in rules:
            raise BadInput(f"The rule {quote(clip(rule, 30))} has been changed or removed since.")
    kept = [rule for rule in rules if rule not in operation.replaces]
    if operation.text and gist(operation.text) in map(gist, kept):
        raise BadInput("The doctrine has this rule already.")
    if operation.verb == "add":
        if len(rules) >= max_rules:
            raise BadInput(f"The doctrine is full, at {max_rules} rules.")
        changed = _appended(doctrine, operation.text)
    else:
        changed = _replaced(doctrine, operation)
    if operation.text and operation.text not in rules_of(changed):
        raise BadInput("The rule would fall inside a code block or a comment that is never closed.")
    return changed


def _appended(doctrine: str, rule: str) -> str:
    if doctrine and not doctrine.endswith("\n"):
        doctrine += "\n"
    items = _items(doctrine)
    follows_prose = doctrine and not (items and items[-1].end() == len(doctrine))
    gap = "\n" if follows_prose and not doctrine.endswith("\n\n") else ""
    return f"{doctrine}{gap}- {rule}\n"


def _replaced(doctrine: str, operation: RuleOperation) -> str:
    """Return the doctrine with the new rule, if any, where the first of the old ones stood."""
    items = [item for item in _items(doctrine) if _words(item) in operation.replaces]
    for item in reversed(items):
        new = f"{item['mark']}{operation.text}\n" if operation.text and item is items[0] else ""
        doctrine = doctrine[: item.start()] + new + doctrine[item.end() :]
    return doctrine


def _items(doctrine: str) -> list[re.Match[str]]:
    return [part for part in _PARTS.finditer(doctrine) if part["text"]]


def _words(item: re.Match[str]) -> str:
    return " ".join(item["text"].split())
