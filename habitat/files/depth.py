"""How far into a home any copy or search of it goes."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePath

DEEPEST = 100
_LONGEST_PATH = 2_000
"""In bytes. It leaves room for the folder that a copy is made in."""


def is_too_deep(name: PurePath) -> bool:
    """`name` is relative to the home."""
    return len(name.parts) > DEEPEST or len(os.fsencode(name)) > _LONGEST_PATH


def beginning(name: PurePath) -> str:
    """Enough of a long path to find it by."""
    return f"{PurePath(*name.parts[:4])}/…"


def files_in(root: Path) -> Iterator[Path]:
    """All that is no folder. No link is followed."""
    waiting = [root]
    while waiting:
        for path in sorted(waiting.pop().iterdir()):
            if is_too_deep(path.relative_to(root)):
                continue
            if path.is_dir() and not path.is_symlink():
                waiting.append(path)
            else:
                yield path
