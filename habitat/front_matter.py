"""The YAML front matter of a Markdown file."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

MAX_CHARACTERS = 8_000
_MAX_BRACKETS = 100  # YAML takes seconds over thousands.
_BLOCK = re.compile(r"\s*---[ \t]*\r?\n(.*?)^(?:---|\.\.\.)[ \t\r]*$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n[ \t]+.*)*)", re.MULTILINE)
_BLANKS_AND_COMMENTS = re.compile(r"(?:[ \t\r]*+(?:#.*)?\n)*+")


class FrontMatter(NamedTuple):
    fields: Mapping[str, str]
    """The fields that hold text, each on one line, by their names in lower case."""
    end: int
    """Where the rest of the file begins."""


def read(text: str) -> FrontMatter | None:
    """Return the front matter, or None if there is none. Prose between two rules is none."""
    if (found := _BLOCK.match(text)) is None:
        return None
    block = found[1]
    is_small = len(block) <= MAX_CHARACTERS and block.count("[") + block.count("{") <= _MAX_BRACKETS
    fields = _as_yaml(block) if is_small else None
    if fields is None:
        if block.strip() and not _FIELD.match(_BLANKS_AND_COMMENTS.sub("", block, count=1)):
            return None
        # Most often an unquoted colon in a value, which other readers forgive too.
        fields = {key: v.strip().lstrip(">|").strip("'\"") for key, v in _FIELD.findall(block)}
    texts = {k.lower(): " ".join(v.split()) for k, v in fields.items() if isinstance(v, str)}
    return FrontMatter(texts, found.end())


@lru_cache(maxsize=1_024)  # Every prompt lists every skill.
def _as_yaml(block: str) -> dict[str, object] | None:
    import yaml

    try:
        # This loader makes only strings, lists and mappings: `name: 2048` stays text.
        fields = yaml.load(block, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None
