"""What a TOML reader would need gigabytes for, found before it is read.

Its memory grows with the square of a dotted key's length, and by a kilobyte for each table.
"""

import re

from habitat.errors import BadInput

DEEPEST = 32
MOST_PARTS = 250_000

_TEXTS_AND_COMMENTS = re.compile(
    r'''"""(?:[^"\\]++|\\.?|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.?)*+"?'''
    r"""|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)
_DOTTED = re.compile(r"(?<![\w-])[\w-]++(?:[ \t]*+\.[ \t]*+[\w-]++)++")


def check(text: str, file_name: str) -> None:
    """Raises BadInput."""
    bare = _TEXTS_AND_COMMENTS.sub("x", text)
    parts = len(re.findall(r"^[ \t]*+\[", bare, re.MULTILINE)) + sum(map(bare.count, "=,"))
    for found in _DOTTED.finditer(bare):
        if (dots := found[0].count(".")) >= DEEPEST:
            raise BadInput(f"{file_name} is nested too deeply to be read.")
        parts += dots
    if parts > MOST_PARTS:
        raise BadInput(f"{file_name} has more than the limit of {MOST_PARTS:,} keys and values.")
